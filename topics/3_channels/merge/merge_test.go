package merge

import (
	"context"
	"testing"
)

// closed returns a closed channel that holds the values.
func closed(values ...int) <-chan int {
	c := make(chan int, len(values))
	for _, v := range values {
		c <- v
	}
	close(c)
	return c
}

func TestAllArrive(t *testing.T) {
	sum := 0
	for v := range Merge(t.Context(), closed(), closed(1, 2), closed(4)) {
		sum += v
	}
	if sum != 7 {
		t.Errorf("the sum is %d, want 7", sum)
	}
}

func TestCancelEndsASilentInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	out := Merge(ctx, make(chan int))
	cancel()
	if v, ok := <-out; ok {
		t.Errorf("got %d, which nobody sent", v)
	}
}
