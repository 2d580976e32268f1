package queue

import "sync"

// A set of URLs is safe for concurrent use. The zero value is empty.
type set struct {
	mu   sync.Mutex
	urls map[string]struct{}
}

func (s *set) add(urls ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.urls == nil {
		s.urls = map[string]struct{}{}
	}
	for _, url := range urls {
		s.urls[url] = struct{}{}
	}
}

// missing returns those of urls that are not in s.
func (s *set) missing(urls []string) (missing []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, url := range urls {
		if _, ok := s.urls[url]; !ok {
			missing = append(missing, url)
		}
	}
	return missing
}

func (s *set) len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.urls)
}
