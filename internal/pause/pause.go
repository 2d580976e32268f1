// Package pause is time.Sleep for code that has a context.
package pause

import (
	"context"
	"time"
)

// For waits for d, or until ctx ends. It reports false if ctx has ended.
func For(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
