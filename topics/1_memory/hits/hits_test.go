package hits

import (
	"sync"
	"testing"
)

func TestTwoHits(t *testing.T) {
	var c Counter
	var wg sync.WaitGroup
	wg.Go(func() { c.Add() })
	wg.Go(func() { c.Add() })
	wg.Wait()
	if got := c.Total(); got != 2 {
		t.Errorf("counted %d hits of 2", got)
	}
}
