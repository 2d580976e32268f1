package slots

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestCancelledAlready(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got := 0
	for range 100 {
		if make(Slots, 1).Acquire(ctx) == nil {
			got++
		}
	}
	if got > 0 {
		t.Errorf("%d of 100 cancelled callers got a slot", got)
	}
}

func TestWaitsForASlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := make(Slots, 1)
		s <- struct{}{}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if s.Acquire(ctx) == nil {
			t.Fatal("got a slot that was taken")
		}
		go s.Release()
		if err := s.Acquire(t.Context()); err != nil {
			t.Error(err)
		}
	})
}
