//go:build ignore

// Review: a server's table of sessions. A session ends when its user logs out,
// or when a janitor, which calls Expire now and then, finds it idle.
//
//   - Every method may be called from any goroutine, and returns promptly.
//   - A session that ends leaves the table, and its release is called once.
//   - If Touch returns true, the session does not expire for another maxIdle.
//
// The code breaks one of these promises. Find the bug by reading, then mend it.
//
//	go run exercises/29_session_table/main.go
//	go run ./exercises check 29
package main

import (
	"fmt"
	"sync"
	"time"
)

type Table struct {
	mu       sync.Mutex
	sessions map[*Session]bool
}

type Session struct {
	table   *Table
	release func() // frees what the session holds; it is quick, and takes no lock

	mu       sync.Mutex
	lastUsed time.Time
	closed   bool
}

func NewTable() *Table { return &Table{sessions: map[*Session]bool{}} }

func (t *Table) Open(release func()) *Session {
	s := &Session{table: t, release: release, lastUsed: time.Now()}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sessions[s] = true
	return s
}

// Expire ends the sessions that have been idle for maxIdle, and says how many are left.
func (t *Table) Expire(maxIdle time.Duration) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	for s := range t.sessions {
		if s.closeIfIdle(maxIdle) {
			delete(t.sessions, s)
			s.release()
		}
	}
	return len(t.sessions)
}

func (t *Table) forget(s *Session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.sessions, s)
}

// Touch notes a use of the session, and reports whether it is still open.
func (s *Session) Touch() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastUsed = time.Now()
	return !s.closed
}

// Close ends the session, unless it has ended already.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.closed = true
		s.table.forget(s)
		s.release()
	}
}

func (s *Session) closeIfIdle(maxIdle time.Duration) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || time.Since(s.lastUsed) < maxIdle {
		return false
	}
	s.closed = true
	return true
}

func main() {
	table := NewTable()
	open := func(user string) *Session { return table.Open(func() { fmt.Println(user, "is gone") }) }
	ann, bob, _ := open("ann"), open("bob"), open("cy")
	ann.Close()
	time.Sleep(200 * time.Millisecond)
	bob.Touch()
	fmt.Println("sessions left:", table.Expire(100*time.Millisecond))
}
