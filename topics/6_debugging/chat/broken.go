//go:build broken

package chat

func (r *Room) Say(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, inbox := range r.inboxes {
		inbox <- message
	}
}
