package thumbs

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestRendersEachOnce(t *testing.T) {
	var renders atomic.Int64
	cache := New(func(id int) []byte {
		renders.Add(1)
		return make([]byte, id)
	})
	var wg sync.WaitGroup
	for _, id := range []int{1, 1, 2} {
		wg.Go(func() {
			if got := len(cache.Get(id)); got != id {
				t.Errorf("asked for thumbnail %d, and got %d", id, got)
			}
		})
	}
	wg.Wait()
	if got := renders.Load(); got != 2 {
		t.Errorf("rendered %d times, want 2", got)
	}
}

// BenchmarkEight times eight clients that each want a new thumbnail of 5 ms.
func BenchmarkEight(b *testing.B) {
	for b.Loop() {
		cache := New(func(int) []byte {
			time.Sleep(5 * time.Millisecond)
			return nil
		})
		var wg sync.WaitGroup
		for id := range 8 {
			wg.Go(func() { cache.Get(id) })
		}
		wg.Wait()
	}
}
