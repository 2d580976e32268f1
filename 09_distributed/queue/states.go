package queue

import (
	"maps"
	"sync"
)

// A state is what this process has done about a task.
type state uint8

const (
	unclaimed state = iota
	running         // a worker has it
	saved           // its page goes to the output, which must happen only once
)

// states holds each task's state, by number. It is safe for concurrent use.
type states struct {
	mu sync.Mutex
	of map[uint64]state
}

func (s *states) get(n uint64) state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.of[n]
}

func (s *states) set(n uint64, to state) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.of[n] = to
}

// claim sets the state of task n if it is unclaimed, and returns the old state.
func (s *states) claim(n uint64, to state) state {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.of[n]
	if old == unclaimed {
		s.of[n] = to
	}
	return old
}

// release makes task n unclaimed if it is running.
func (s *states) release(n uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.of[n] == running {
		delete(s.of, n)
	}
}

func (s *states) releaseAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.of, func(_ uint64, is state) bool { return is == running })
}
