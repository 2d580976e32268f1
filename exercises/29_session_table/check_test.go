//go:build ignore

package main

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestJanitorMeetsUsers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := NewTable()
		var annReleases, bobReleases atomic.Int64
		ann := table.Open(func() { annReleases.Add(1) })
		bob := table.Open(func() { bobReleases.Add(1) })
		time.Sleep(time.Hour)

		var touched bool
		var wg sync.WaitGroup
		wg.Go(func() { table.Expire(time.Minute) })
		wg.Go(ann.Close)
		wg.Go(func() { touched = bob.Touch() })
		wg.Wait()
		synctest.Wait()

		if n := annReleases.Load(); n != 1 {
			t.Errorf("A session was closed as it expired, and was released %d times.", n)
		}
		if n := bobReleases.Load(); touched != (n == 0) {
			t.Errorf("An idle session met Touch and Expire. Touch returned %t, and it was released %d times.", touched, n)
		}

		wg.Go(bob.Close)
		wg.Go(bob.Close)
		wg.Wait()
		synctest.Wait()
		if n := bobReleases.Load(); n != 1 {
			t.Errorf("A session was closed twice, and was released %d times.", n)
		}
		if left := table.Expire(time.Minute); left != 0 {
			t.Errorf("Every session has ended, and the table still holds %d.", left)
		}
	})
}
