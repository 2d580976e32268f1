// Package bank holds two locks at once.
package bank

import "sync"

// An Account has a lock of its own, so that unrelated transfers don't wait.
type Account struct {
	id      int // unique, and never changed
	mu      sync.Mutex
	balance int // guarded by mu
}
