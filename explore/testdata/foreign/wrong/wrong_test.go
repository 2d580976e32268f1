package wrong

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func expect(t *testing.T, ok bool) {
	t.Helper()
	if !ok {
		t.Fatal("not as expected")
	}
}

func TestPlainCount(t *testing.T)  { expect(t, plainCount() == 2) }
func TestAtomicCount(t *testing.T) { expect(t, atomicCount() == 2) }
func TestReadTwice(t *testing.T)   { readTwice() }
func TestTimeout(t *testing.T)     { withTimeout(func() int { return 1 }) }
func TestSleep(t *testing.T)       { expect(t, sleepForIt()) }
func TestMapOrder(t *testing.T)    { expect(t, firstKey(map[string]int{"a": 1, "b": 2}) == "a") }
func TestRandom(t *testing.T)      { expect(t, !unlucky()) }
func TestTicker(t *testing.T)      { tickAndHang() }
func TestOnce(t *testing.T)        { onceAgain() }
func TestUnlock(t *testing.T)      { unlockTwice() }

func TestSelect(t *testing.T) {
	values, done := make(chan int, 1), make(chan struct{})
	values <- 1
	close(done)
	expect(t, lastValue(values, done) == 1)
}

func TestGlobal(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	both(func() { keepsToken(ctx) }, cancel)
	keepsToken(t.Context())
}

func TestSubtests(t *testing.T) {
	t.Run("sound", func(t *testing.T) { both(func() {}, func() {}) })
	t.Run("parallel", func(t *testing.T) {
		c, closed := make(chan int), new(atomic.Bool)
		for range 2 {
			t.Run("closer", func(t *testing.T) {
				t.Parallel()
				closeOnce(c, closed)
			})
		}
	})
}

func TestInBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var n int64
		go func() { n = atomicCount() }()
		synctest.Wait()
		expect(t, n == 2)
	})
}
