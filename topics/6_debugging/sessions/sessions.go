//go:build !broken

// Package sessions starts a goroutine for each session, and ends it.
package sessions

import "time"

// A Session pings its peer until it is closed.
type Session struct{ closed chan struct{} }

func Open(every time.Duration, ping func()) *Session {
	s := &Session{make(chan struct{})}
	go s.keepAlive(every, ping)
	return s
}

func (s *Session) keepAlive(every time.Duration, ping func()) {
	ticks := time.Tick(every)
	for {
		select {
		case <-ticks:
			ping()
		case <-s.closed:
			return
		}
	}
}

func (s *Session) Close() { close(s.closed) }
