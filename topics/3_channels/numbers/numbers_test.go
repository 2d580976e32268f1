package numbers

import (
	"context"
	"testing"
)

func TestTakeOneAndLeave(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if got := <-From(ctx, 7); got != 7 {
		t.Errorf("got %d, want 7", got)
	}
}
