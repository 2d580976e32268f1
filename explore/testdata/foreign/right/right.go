// Package right is sound, and uses every form that the rewrite treats specially.
package right

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"iter"
	oldrand "math/rand"
	"math/rand/v2"
	"runtime"
	stdsync "sync"
	"sync/atomic"
	"time"
)

var (
	verbose   = flag.Bool("loud", false, "registered once")
	errClosed = errors.New("closed")
	seen      = map[string]bool{}
	results   = make(chan int)
	requests  chan chan int
	all       stdsync.WaitGroup
	answer    = stdsync.OnceValue(func() int { calls++; return 42 })
	calls     int
)

//go:embed right.go
var source string

func init() {
	requests = make(chan chan int)
	go func() {
		for reply := range requests {
			reply <- 7
		}
	}()
}

type flagged bool

type numbers chan int

func drain[C ~chan E, E any](c C) (last E, n int) {
	for last = range c {
		n++
	}
	return last, n
}

func either(a, b <-chan int) int {
	select {
	case n := <-a:
		return n
	case n, ok := (<-b):
		if !ok {
			return -1
		}
		return n
	}
}

func forms() (total int) {
	c, anything := make(numbers, uint8(4)), make(chan error, 2)
	var ok flagged
	slots := []int{0}
outer:
	for i := 0; ; i++ {
	again:
		select {
		case c <- 1 <<
			i:
			break again
		case anything <- nil:
			continue outer
		default:
			break outer
		}
	}
	select {
	default:
	}
	select {
	case slots[0], ok = <-c:
	}
	close(c)
	if _, n := drain(c); n != 3 || !ok {
		return -1
	} else if <-anything != nil {
		return -2
	}
	func() {
	retry:
		total += 2
		if total <<= 1; total < 10 {
			goto retry
		}
	}()
	return total
}

type hub struct {
	stdsync.Mutex
	members map[chan int]struct{}
}

func (h *hub) tell(n int) {
	h.Lock()
	defer h.Unlock()
	for member := range h.members {
		member <- n
		delete(h.members, member)
	}
}

func elsewhere(yield func(int) bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		yield(1)
	}()
	<-done
}

func pulled() int {
	sum := 0
	for n := range elsewhere {
		sum += n
	}
	next, stop := iter.Pull(func(yield func(int) bool) { _ = yield(2) && yield(3) })
	defer stop()
	n, _ := next()
	return sum + n
}

func spinUntil(done *atomic.Bool) {
	for !done.Load() {
		runtime.Gosched()
	}
}

func jitter() time.Duration {
	return rand.N(time.Millisecond) + time.Duration(oldrand.Intn(runtime.NumCPU()))
}

func guarded(ctx context.Context, work func() int) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	result := make(chan int, 1)
	go func() { result <- work() }()
	select {
	case n := <-result:
		return n, nil
	case <-ctx.Done():
		return 0, errClosed
	}
}

func survive(f func()) (cause any) {
	defer func() { cause = recover() }()
	f()
	return nil
}
