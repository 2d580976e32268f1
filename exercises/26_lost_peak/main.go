//go:build ignore

// Mend: a Gauge counts the requests that are in a server, and remembers the most
// that there ever were. All of it is atomic, and the race detector is content.
// Yet once in a while the peak is lower than a count that was really reached.
//
// Make Peak exact. A mutex would do, but try it without one.
//
//	go run exercises/26_lost_peak/main.go
//	go run ./exercises check 26
package main

import (
	"fmt"
	"sync"
	"sync/atomic"
)

type Gauge struct{ inside, peak atomic.Int64 }

func (g *Gauge) Enter() {
	n := g.inside.Add(1)
	if n > g.peak.Load() {
		g.peak.Store(n)
	}
}

func (g *Gauge) Leave() { g.inside.Add(-1) }

// Peak returns the most that were inside at once.
func (g *Gauge) Peak() int64 { return g.peak.Load() }

func main() {
	const rounds = 200_000
	wrong := 0
	for range rounds {
		var gauge Gauge
		var requests sync.WaitGroup
		for range 4 {
			requests.Go(gauge.Enter)
		}
		requests.Wait()
		if gauge.Peak() != 4 {
			wrong++
		}
	}
	fmt.Printf("the peak was wrong in %d of %d rounds; a 0 proves nothing\n", wrong, rounds)
}
