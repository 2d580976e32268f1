package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"example.com/spiderlab/kit/web"
)

// startKey is where the pages stream has the crawl's [startInfo].
const startKey = "start"

// startInfo is what the process that fetched the start page tells the others.
type startInfo struct {
	URLs       []string     `json:"urls"` // those that it redirected through; the last one answered
	SetCookies []setCookies `json:"set_cookies,omitempty"`

	Cookies map[string][]string `json:"cookies,omitempty"` // format 1's: Set-Cookie lines by origin
}

// setCookies are the Set-Cookie lines of one answer.
type setCookies struct {
	URL   string `json:"url"`
	Lines []byte `json:"lines"` // not a string, which JSON would change unless it is UTF-8
}

// A startPage is this process's cookie jar. It notes the cookies that come in
// until the start page is dealt with.
type startPage struct {
	web.Jar

	mu    sync.Mutex
	noted []setCookies
	full  bool // the jar has the start page's cookies

	loading sync.Mutex // held in loadStartPage
	loaded  bool
}

func (s *startPage) SetCookies(u *url.URL, lines []string) {
	s.Jar.SetCookies(u, lines)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.full && len(lines) > 0 {
		s.noted = append(s.noted, setCookies{u.Scheme + "://" + u.Host + u.EscapedPath(), []byte(strings.Join(lines, "\n"))})
	}
}

// fill puts the start page's cookies in the jar, unless it has them. It returns
// those that were noted.
func (s *startPage) fill(cookies []setCookies) []setCookies {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range cookies {
		if u, err := url.Parse(c.URL); err == nil && !s.full {
			s.Jar.SetCookies(u, strings.Split(string(c.Lines), "\n"))
		}
	}
	s.full = true
	return s.noted
}

// storeStartPage is for the process that has just fetched it.
func (q *Queue) storeStartPage() error {
	return put(q, startKey, startInfo{URLs: q.part.StartURLs(), SetCookies: q.start.fill(nil)})
}

// loadStartPage learns the start page's other URLs and its cookies, once. It
// reports false while the broker lacks them. It fails if robots.txt cannot be
// had, as when the site is down, so that the queue does not drain into failures.
func (q *Queue) loadStartPage(ctx context.Context) (bool, error) {
	q.start.loading.Lock()
	defer q.start.loading.Unlock()
	if q.start.loaded {
		return true, nil
	}
	data, err := q.get(startKey)
	if err != nil || data == nil {
		return false, err
	}
	var info startInfo
	if json.Unmarshal(data, &info) != nil || len(info.URLs) == 0 {
		return false, fmt.Errorf("the message %s is damaged", q.subject("pages", startKey))
	}
	for origin, lines := range info.Cookies {
		info.SetCookies = append(info.SetCookies, setCookies{origin, []byte(strings.Join(lines, "\n"))})
	}
	q.start.fill(info.SetCookies)
	q.known.add(info.URLs...)
	home := info.URLs[len(info.URLs)-1]
	if err := q.part.Client.Allowed(ctx, home); err != nil {
		return false, fmt.Errorf("the start page failed: %s: %w", home, err)
	}
	q.start.loaded = true
	return true, nil
}
