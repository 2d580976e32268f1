package sessions

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestPingsUntilClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pings atomic.Int64
		s := Open(time.Second, func() { pings.Add(1) })
		time.Sleep(2500 * time.Millisecond)
		s.Close()
		time.Sleep(time.Minute)
		if got := pings.Load(); got != 2 {
			t.Errorf("%d pings, want 2", got)
		}
	})
}
