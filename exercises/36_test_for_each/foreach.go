//go:build ignore

package main

import (
	"context"
	"sync"
)

// ForEach calls f for each item, in order, with limit calls at once.
//
// When a call fails or ctx ends, the context of the running calls is cancelled,
// and the items that still wait for a slot are skipped. ForEach returns the first
// error, and only after every call has returned.
func ForEach(ctx context.Context, items []int, limit int, f func(context.Context, int) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	slots := make(chan struct{}, limit)
	var calls sync.WaitGroup
	for _, item := range items {
		slots <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		calls.Go(func() {
			defer func() { <-slots }()
			if err := f(ctx, item); err != nil {
				cancel(err) // only the first cause is kept
			}
		})
	}
	calls.Wait()
	return context.Cause(ctx)
}
