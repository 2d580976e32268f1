package counters

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

var kinds = []struct {
	name string
	make func(done <-chan struct{}) Counter
}{
	{"mutex", func(<-chan struct{}) Counter { return new(Mutex) }},
	{"atomic", func(<-chan struct{}) Counter { return new(Atomic) }},
	{"channel", func(done <-chan struct{}) Counter { return NewChannel(done) }},
	{"sharded", func(<-chan struct{}) Counter { return new(Sharded) }},
}

func TestNoCountIsLost(t *testing.T) {
	done := make(chan struct{})
	defer close(done)
	for _, kind := range kinds {
		c := kind.make(done)
		var wg sync.WaitGroup
		for _, worker := range []int{0, 1, 64} { // 0 and 64 share a shard
			wg.Go(func() { c.Add(worker) })
		}
		wg.Wait()
		if got := c.Total(); got != 3 {
			t.Errorf("%s counted %d of 3", kind.name, got)
		}
	}
}

// BenchmarkAdd runs a goroutine for each of -cpu's cores, doing nothing but Add.
func BenchmarkAdd(b *testing.B) {
	for _, kind := range kinds {
		b.Run(kind.name, func(b *testing.B) {
			c := kind.make(b.Context().Done())
			var workers atomic.Int64
			b.RunParallel(func(pb *testing.PB) {
				worker := int(workers.Add(1))
				for pb.Next() {
					c.Add(worker)
				}
			})
		})
	}
}

// BenchmarkRead has every core read under a lock: one number, or 1,000.
func BenchmarkRead(b *testing.B) {
	read := func(lock sync.Locker, numbers []int) func(*testing.B) {
		return func(b *testing.B) {
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					lock.Lock()
					found := slices.Contains(numbers, 1)
					lock.Unlock()
					if found {
						b.Error("found a 1 among zeros")
					}
				}
			})
		}
	}
	b.Run("short/Mutex", read(new(sync.Mutex), make([]int, 1)))
	b.Run("short/RWMutex", read(new(sync.RWMutex).RLocker(), make([]int, 1)))
	b.Run("long/Mutex", read(new(sync.Mutex), make([]int, 1000)))
	b.Run("long/RWMutex", read(new(sync.RWMutex).RLocker(), make([]int, 1000)))
}
