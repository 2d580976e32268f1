//go:build !broken

package chat

func (r *Room) Say(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, inbox := range r.inboxes {
		select {
		case inbox <- message:
		default: // a listener that has fallen behind misses it
		}
	}
}
