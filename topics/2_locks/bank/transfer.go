//go:build !broken

package bank

// Transfer moves money. Nobody can see it in both accounts, or in neither.
func Transfer(from, to *Account, amount int) {
	if from == to {
		return
	}
	first, second := from, to
	if first.id > second.id { // everyone locks the lower id first
		first, second = second, first
	}
	first.mu.Lock()
	defer first.mu.Unlock()
	second.mu.Lock()
	defer second.mu.Unlock()
	from.balance -= amount
	to.balance += amount
}
