//go:build broken

package votes

// Add counts a vote.
func (p Poll) Add(choice string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	n := p.votes[choice]
	p.votes[choice] = n + 1
}
