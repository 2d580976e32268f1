// Package synctest stands in for testing/synctest while a program is explored.
// A schedule is a bubble already, and bubbles do not nest.
package synctest

import (
	"testing"
	"testing/synctest"

	"example.com/spiderlab/explore/sched"
)

func Test(t *testing.T, f func(*testing.T)) {
	if !sched.Active() {
		synctest.Test(t, f)
		return
	}
	sched.StrictTime()
	if !t.Run(sched.Bubble, f) {
		t.FailNow()
	}
}

func Wait() {
	if g := sched.Self(); g != nil {
		g.Settle()
	} else {
		synctest.Wait()
	}
}
