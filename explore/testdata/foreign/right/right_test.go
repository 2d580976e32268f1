package right

import (
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var setting string

func TestMain(m *testing.M) {
	setting = "set"
	os.Exit(m.Run())
}

func expect(t *testing.T, ok bool) {
	t.Helper()
	if !ok {
		t.Fatal("not as expected")
	}
}

func TestForms(t *testing.T) {
	closed := make(chan int)
	go close(closed)
	expect(t, forms() == 12 && either(nil, closed) == -1 && pulled() == 3 && jitter() < time.Second)
	expect(t, survive(func() { panic(errClosed) }) == errClosed)
}

func TestGlobals(t *testing.T) {
	expect(t, !seen["a"] && setting == "set" && source != "" && !*verbose)
	seen["a"] = true
	all.Go(func() { results <- answer() })
	all.Go(func() { results <- answer() })
	expect(t, <-results+<-results == 84 && calls == 1)
	all.Wait()
	reply := make(chan int)
	requests <- reply
	expect(t, <-reply == 7)
}

func TestHub(t *testing.T) {
	h := &hub{members: map[chan int]struct{}{}}
	var wg sync.WaitGroup
	for range 3 {
		member := make(chan int)
		h.members[member] = struct{}{}
		wg.Go(func() { <-member })
	}
	h.tell(1)
	wg.Wait()
}

func TestSpin(t *testing.T) {
	var done atomic.Bool
	time.AfterFunc(time.Millisecond, func() { done.Store(true) })
	spinUntil(&done)
}

func TestOwnTimeouts(t *testing.T) {
	n, err := guarded(t.Context(), func() int { return 1 })
	expect(t, n == 1 && err == nil)
	done := make(chan struct{})
	go close(done)
	select {
	case <-done:
	case <-time.After(10 * time.Millisecond):
		panic("timed out")
	}
}

func TestSleepsToSettle(t *testing.T) {
	var mu sync.Mutex
	cond, done := sync.NewCond(&mu), make(chan struct{})
	go func() {
		defer close(done)
		mu.Lock()
		defer mu.Unlock()
		cond.Wait()
	}()
	time.Sleep(50 * time.Millisecond)
	cond.Signal()
	<-done
}

func TestSubtests(t *testing.T) {
	cleaned := false
	t.Run("one", func(t *testing.T) {
		expect(t, t.Name() == "TestSubtests/one")
		t.Cleanup(func() { cleaned = true })
		t.Skip()
	})
	expect(t, cleaned)
	t.Run("bubble", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			began, woke := time.Now(), false
			go func() { time.Sleep(time.Hour); woke = true }()
			time.Sleep(time.Hour)
			synctest.Wait()
			expect(t, woke && time.Since(began) == time.Hour)
		})
	})
}
