// Package wrong has one bug for each thing that the explorer controls.
package wrong

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

func both(f, g func()) {
	var wg sync.WaitGroup
	wg.Go(f)
	wg.Go(g)
	wg.Wait()
}

func plainCount() (n int) {
	add := func() { n++ }
	both(add, add)
	return n
}

func atomicCount() int64 {
	var n atomic.Int64
	add := func() { n.Store(n.Load() + 1) }
	both(add, add)
	return n.Load()
}

func readTwice() {
	var mu sync.RWMutex
	both(func() {
		mu.RLock()
		defer mu.RUnlock()
		mu.RLocker().Lock()
		defer mu.RUnlock()
	}, func() {
		mu.Lock()
		defer mu.Unlock()
	})
}

func withTimeout(work func() int) int {
	result := make(chan int)
	go func() { result <- work() }()
	select {
	case n := <-result:
		return n
	case <-time.After(time.Second):
		return 0
	}
}

func sleepForIt() bool {
	var done atomic.Bool
	go done.Store(true)
	time.Sleep(10 * time.Millisecond)
	return done.Load()
}

func lastValue(values <-chan int, done <-chan struct{}) (last int) {
	for {
		select {
		case last = <-values:
		case <-done:
			return last
		}
	}
}

func firstKey(m map[string]int) string {
	for key := range m {
		return key
	}
	return ""
}

func unlucky() bool { return rand.IntN(20) == 13 }

var tokens = make(chan struct{}, 1)

func keepsToken(ctx context.Context) {
	tokens <- struct{}{}
	if ctx.Err() != nil {
		return
	}
	<-tokens
}

func tickAndHang() {
	go func() {
		for range time.Tick(time.Second) {
			continue
		}
	}()
	<-make(chan int)
}

func onceAgain() {
	var once sync.Once
	once.Do(func() { once.Do(func() {}) })
}

func unlockTwice() {
	var mu sync.Mutex
	mu.Lock()
	defer mu.Unlock()
	mu.Unlock()
}

func closeOnce(c chan int, closed *atomic.Bool) {
	if !closed.Load() {
		closed.Store(true)
		close(c)
	}
}
