//go:build broken

package bank

// Transfer moves money. Nobody can see it in both accounts, or in neither.
func Transfer(from, to *Account, amount int) {
	if from == to {
		return
	}
	from.mu.Lock()
	defer from.mu.Unlock()
	to.mu.Lock()
	defer to.mu.Unlock()
	from.balance -= amount
	to.balance += amount
}
