//go:build broken

package lease

import (
	"testing"
	"time"
)

func TestRunsOut(t *testing.T) {
	l := New(2 * time.Millisecond)
	time.Sleep(time.Millisecond)
	if !l.Held() {
		t.Error("it ran out early")
	}
	time.Sleep(time.Millisecond)
	if l.Held() {
		t.Error("it is still held")
	}
}
