//go:build !broken

// Package each waits for the goroutines that it starts.
package each

import "sync"

// Do calls f for all the items at once, and waits for the calls.
func Do(items []int, f func(int)) {
	var wg sync.WaitGroup
	for _, item := range items {
		wg.Go(func() { f(item) })
	}
	wg.Wait()
}
