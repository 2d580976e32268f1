//go:build ignore

// Review: a service keeps its feature flags here. Each request takes a
// Snapshot and asks it several questions. Now and then an operator makes a change.
//
//   - Every method may be called from any goroutine, and no change is lost.
//   - A Snapshot gives the same answers for as long as it is kept.
//   - Readers never wait for a lock.
//
// The code breaks one of these promises. Find the bug by reading, then mend it.
//
//	go run exercises/25_feature_flags/main.go
//	go run ./exercises check 25
package main

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

type flag struct {
	everyone bool
	users    []string // who has it, even if not everyone does
}

// A Snapshot is all the flags, as they were at one moment.
type Snapshot struct{ flags map[string]flag }

// Enabled reports whether user has the named feature.
func (s *Snapshot) Enabled(name, user string) bool {
	f := s.flags[name]
	return f.everyone || slices.Contains(f.users, user)
}

// A Store holds the current flags.
type Store struct {
	writing sync.Mutex // held for the whole of an update
	current atomic.Pointer[Snapshot]
}

func NewStore() *Store {
	s := &Store{}
	s.current.Store(&Snapshot{flags: map[string]flag{}})
	return s
}

func (s *Store) Snapshot() *Snapshot { return s.current.Load() }

// Launch gives a feature to everyone.
func (s *Store) Launch(name string) {
	s.update(name, func(f *flag) { f.everyone = true })
}

// Grant gives a feature to one user.
func (s *Store) Grant(name, user string) {
	s.update(name, func(f *flag) { f.users = append(f.users, user) })
}

// Revoke undoes Grant.
func (s *Store) Revoke(name, user string) {
	s.update(name, func(f *flag) {
		f.users = slices.DeleteFunc(f.users, func(u string) bool { return u == user })
	})
}

// update publishes a new snapshot, in which one flag is changed.
func (s *Store) update(name string, change func(*flag)) {
	s.writing.Lock()
	defer s.writing.Unlock()
	flags := maps.Clone(s.current.Load().flags)
	f := flags[name]
	change(&f)
	flags[name] = f
	s.current.Store(&Snapshot{flags: flags})
}

func main() {
	store := NewStore()
	store.Launch("search")
	store.Grant("dark", "ann")
	store.Grant("dark", "bob")
	store.Revoke("dark", "ann")

	var requests sync.WaitGroup
	for _, user := range []string{"ann", "bob"} {
		requests.Go(func() {
			flags := store.Snapshot()
			fmt.Println(user, "search:", flags.Enabled("search", user), "dark:", flags.Enabled("dark", user))
		})
	}
	requests.Wait()
}
