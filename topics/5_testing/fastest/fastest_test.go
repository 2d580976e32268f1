package fastest

import (
	"testing"
	"testing/synctest"
	"time"
)

// replica returns one that gives the answer after d.
func replica(answer string, d time.Duration) func() string {
	return func() string {
		time.Sleep(d)
		return answer
	}
}

func TestAnswers(t *testing.T) {
	if got := Ask(replica("yes", 0), replica("yes", 0)); got != "yes" {
		t.Errorf("got %q, want yes", got)
	}
}

func TestInABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if got := Ask(replica("far", time.Minute), replica("near", time.Second)); got != "near" {
			t.Errorf("got %q, want near", got)
		}
		time.Sleep(time.Minute) // time stops when this function returns: let the loser answer first
	})
}
