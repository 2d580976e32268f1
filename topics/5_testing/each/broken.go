//go:build broken

package each

import "sync"

// Do calls f for all the items at once, and waits for the calls.
func Do(items []int, f func(int)) {
	var wg sync.WaitGroup
	for _, item := range items {
		go func() {
			wg.Add(1)
			defer wg.Done()
			f(item)
		}()
	}
	wg.Wait()
}
