// Package merge makes one channel of several: a fan-in.
package merge

import "context"

// forward copies from in to out, until in is closed or ctx is cancelled.
func forward[T any](ctx context.Context, in <-chan T, out chan<- T) {
	for {
		select {
		case v, ok := <-in:
			if !ok {
				return
			}
			select {
			case out <- v:
			case <-ctx.Done():
				return
			}
		case <-ctx.Done():
			return
		}
	}
}
