//go:build broken

package sessions

import "time"

// A Session pings its peer until it is closed.
type Session struct{ ticker *time.Ticker }

func Open(every time.Duration, ping func()) *Session {
	s := &Session{time.NewTicker(every)}
	go s.keepAlive(ping)
	return s
}

func (s *Session) keepAlive(ping func()) {
	for range s.ticker.C {
		ping()
	}
}

func (s *Session) Close() { s.ticker.Stop() }
