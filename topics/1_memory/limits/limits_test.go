package limits

import (
	"sync"
	"testing"
)

func TestLowIsNeverAboveHigh(t *testing.T) {
	var l Limits
	l.Set(1, 5)
	var wg sync.WaitGroup
	wg.Go(func() { l.Set(10, 50) })
	if low, high := l.Get(); low > high {
		t.Errorf("got the range %d to %d", low, high)
	}
	wg.Wait()
}
