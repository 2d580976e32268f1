//go:build ignore

// Test: foreach.go, beside this file, is right. The checker has seven wrong
// versions, each of which breaks one of the promises in its comment.
//
// Write tests that pass on the right one, and fail on each wrong one.
//
//	go run ./exercises check 36
package main

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestForEach(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sum atomic.Int64
		err := ForEach(t.Context(), []int{1, 2, 3, 4, 5}, 2, func(_ context.Context, n int) error {
			sum.Add(int64(n))
			return nil
		})
		if err != nil || sum.Load() != 15 {
			t.Errorf("got the sum %d and the error %v, want 15 and none", sum.Load(), err)
		}
		// TODO: test the other promises.
	})
}
