package each

import (
	"sync/atomic"
	"testing"
)

func TestWaitsForAll(t *testing.T) {
	var sum atomic.Int64
	Do([]int{1, 2}, func(n int) { sum.Add(int64(n)) })
	if got := sum.Load(); got != 3 {
		t.Errorf("the sum is %d, want 3", got)
	}
}
