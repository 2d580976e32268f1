// Package counters counts in four ways, all of them right, to compare their cost.
package counters

import (
	"sync"
	"sync/atomic"
)

// A Counter counts calls of Add. Each goroutine passes a number of its own.
type Counter interface {
	Add(worker int)
	Total() int64
}

// Mutex is one number under one lock.
type Mutex struct {
	mu sync.Mutex
	n  int64
}

func (c *Mutex) Add(int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.n++
}

func (c *Mutex) Total() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.n
}

// Atomic is one number with no lock.
type Atomic struct{ n atomic.Int64 }

func (c *Atomic) Add(int)      { c.n.Add(1) }
func (c *Atomic) Total() int64 { return c.n.Load() }

// Channel is one number that a goroutine owns.
type Channel struct {
	add   chan struct{}
	total chan int64
}

// NewChannel starts the owner, which runs until done is closed.
func NewChannel(done <-chan struct{}) *Channel {
	c := &Channel{make(chan struct{}), make(chan int64)}
	go func() {
		var n int64
		for {
			select {
			case <-c.add:
				n++
			case c.total <- n:
			case <-done:
				return
			}
		}
	}()
	return c
}

func (c *Channel) Add(int)      { c.add <- struct{}{} }
func (c *Channel) Total() int64 { return <-c.total }

// Sharded gives each worker a number of its own, and adds them up when asked.
type Sharded struct {
	shards [64]struct {
		n atomic.Int64
		_ [120]byte // keeps the next shard out of this one's cache line
	}
}

func (c *Sharded) Add(worker int) { c.shards[worker%len(c.shards)].n.Add(1) }

func (c *Sharded) Total() (total int64) {
	for i := range c.shards {
		total += c.shards[i].n.Load()
	}
	return total
}
