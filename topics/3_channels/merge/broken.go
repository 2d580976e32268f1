//go:build broken

package merge

import (
	"context"
	"sync/atomic"
)

// Merge sends on all that the inputs send. It closes its channel once they are
// all closed, or ctx is cancelled.
func Merge[T any](ctx context.Context, inputs ...<-chan T) <-chan T {
	out := make(chan T)
	var running atomic.Int64
	for _, in := range inputs {
		running.Add(1)
		go func() {
			forward(ctx, in, out)
			if running.Add(-1) == 0 { // the last one closes
				close(out)
			}
		}()
	}
	return out
}
