//go:build !broken

// Package numbers sends to a receiver that may leave at any time.
package numbers

import "context"

// From sends n, n+1 and so on, until ctx is cancelled.
func From(ctx context.Context, n int) <-chan int {
	out := make(chan int)
	go func() {
		defer close(out)
		for ; ; n++ {
			select {
			case out <- n:
			case <-ctx.Done():
				return
			}
		}
	}()
	return out
}
