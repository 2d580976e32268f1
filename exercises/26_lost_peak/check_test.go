//go:build ignore

package main

import (
	"sync"
	"testing"
)

func TestPeak(t *testing.T) {
	var gauge Gauge
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(gauge.Enter)
	}
	wg.Wait()
	if peak := gauge.Peak(); peak != 3 {
		t.Fatalf("3 requests are inside, and the peak is %d.", peak)
	}

	gauge.Leave()
	gauge.Leave()
	wg.Go(func() {
		gauge.Enter()
		gauge.Leave()
	})
	wg.Go(gauge.Leave)
	peak := gauge.Peak()
	wg.Wait()
	if peak != 3 || gauge.Peak() != 3 {
		t.Errorf("3 requests were inside, and never more. After some had left, the peak was %d and then %d.", peak, gauge.Peak())
	}
}
