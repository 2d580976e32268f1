package bank

import (
	"sync"
	"testing"
)

func TestOneWay(t *testing.T) {
	a, b := &Account{id: 1}, &Account{id: 2}
	var wg sync.WaitGroup
	wg.Go(func() { Transfer(a, b, 10) })
	wg.Go(func() { Transfer(a, b, 3) })
	wg.Wait()
	checkMoved(t, a, b, 13)
}

func TestBothWays(t *testing.T) {
	a, b := &Account{id: 1}, &Account{id: 2}
	var wg sync.WaitGroup
	wg.Go(func() { Transfer(a, b, 10) })
	wg.Go(func() { Transfer(b, a, 3) })
	wg.Wait()
	checkMoved(t, a, b, 7)
}

func TestToItself(t *testing.T) {
	a := &Account{id: 1}
	Transfer(a, a, 10)
	checkMoved(t, a, a, 0)
}

func checkMoved(t *testing.T, from, to *Account, want int) {
	t.Helper()
	if from.balance != -want || to.balance != want {
		t.Errorf("the balances are %d and %d, want %d and %d", from.balance, to.balance, -want, want)
	}
}
