package seats

import (
	"sync"
	"testing"
)

func TestLastSeat(t *testing.T) {
	show := &Show{left: 1}
	var ann, bob bool
	var wg sync.WaitGroup
	wg.Go(func() { ann = show.Book(1) })
	wg.Go(func() { bob = show.Book(1) })
	wg.Wait()
	if ann == bob {
		t.Errorf("one seat: Ann got it %t, Bob got it %t", ann, bob)
	}
}
