// Package seats sells each seat once.
package seats

import "sync"

// A Show has a number of seats to sell.
type Show struct {
	mu   sync.Mutex
	left int // guarded by mu; never below 0
}

// Left returns how many seats were free a moment ago.
func (s *Show) Left() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.left
}
