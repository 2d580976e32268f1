//go:build broken

package slots

import "context"

// Acquire waits for a slot. It fails if ctx is cancelled first.
func (s Slots) Acquire(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
