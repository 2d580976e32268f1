package votes

import (
	"sync"
	"testing"
)

func TestTwoVotes(t *testing.T) {
	poll := &Poll{votes: map[string]int{}}
	var wg sync.WaitGroup
	wg.Go(func() { poll.Add("yes") })
	wg.Go(func() { poll.Add("yes") })
	wg.Wait()
	if got := poll.votes["yes"]; got != 2 {
		t.Errorf("counted %d votes of 2", got)
	}
}
