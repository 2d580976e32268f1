//go:build !broken

package lease

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestRunsOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New(time.Hour)
		time.Sleep(time.Hour - time.Nanosecond)
		synctest.Wait()
		if !l.Held() {
			t.Error("it ran out early")
		}
		time.Sleep(time.Nanosecond)
		synctest.Wait() // for the timer's goroutine
		if l.Held() {
			t.Error("it is still held")
		}
	})
}
