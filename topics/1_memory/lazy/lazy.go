//go:build !broken

// Package lazy sets a value up once, however many goroutines ask for it.
package lazy

import "sync"

// Table returns a function that loads the table when it is first needed.
func Table(load func() map[string]int) func() map[string]int {
	var table map[string]int
	var once sync.Once
	return func() map[string]int {
		once.Do(func() { table = load() })
		return table
	}
}
