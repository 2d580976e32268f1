package batch

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestASteadyTrickle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := make(chan string, 20)
		go func() {
			defer close(in)
			for range 20 {
				time.Sleep(300 * time.Millisecond)
				in <- "line"
			}
		}()
		start := time.Now()
		batch := Collect(in, time.Second)
		if took := time.Since(start); took != time.Second || len(batch) != 3 {
			t.Errorf("got %d lines in %v, want 3 in 1s", len(batch), took)
		}
		for range in { // let the sender finish
		}
	})
}
