//go:build !broken

package merge

import (
	"context"
	"sync"
)

// Merge sends on all that the inputs send. It closes its channel once they are
// all closed, or ctx is cancelled.
func Merge[T any](ctx context.Context, inputs ...<-chan T) <-chan T {
	out := make(chan T)
	var senders sync.WaitGroup
	for _, in := range inputs {
		senders.Go(func() { forward(ctx, in, out) })
	}
	go func() {
		senders.Wait()
		close(out)
	}()
	return out
}
