package lazy

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestLoadsOnce(t *testing.T) {
	var loads atomic.Int64
	ports := Table(func() map[string]int {
		loads.Add(1)
		return map[string]int{"https": 443}
	})
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() {
			if ports()["https"] != 443 {
				t.Error("got the table before it was loaded")
			}
		})
	}
	wg.Wait()
	if n := loads.Load(); n != 1 {
		t.Errorf("loaded %d times", n)
	}
}
