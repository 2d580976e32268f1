//go:build broken

package numbers

import "context"

// From sends n, n+1 and so on, until ctx is cancelled.
func From(ctx context.Context, n int) <-chan int {
	out := make(chan int)
	go func() {
		defer close(out)
		for ; ctx.Err() == nil; n++ {
			out <- n
		}
	}()
	return out
}
