// Package chat passes each message to everyone in a room.
package chat

import (
	"slices"
	"sync"
)

// A Room is a set of listeners.
type Room struct {
	mu      sync.Mutex
	inboxes []chan string // guarded by mu
}

// Join returns an inbox, which gets messages until it is passed to Leave.
func (r *Room) Join() <-chan string {
	r.mu.Lock()
	defer r.mu.Unlock()
	inbox := make(chan string, 4)
	r.inboxes = append(r.inboxes, inbox)
	return inbox
}

func (r *Room) Leave(inbox <-chan string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inboxes = slices.DeleteFunc(r.inboxes, func(c chan string) bool { return c == inbox })
}
