package site

import (
	"container/heap"
	"math"
	"time"
)

// Unlimited as a number of workers starts every fetch as soon as its URL is known.
const Unlimited = math.MaxInt

// A Prediction holds the numbers that bound the time of any crawl of a site.
type Prediction struct {
	Reachable []int         // the pages that links lead to from page 0
	Work      time.Duration // W: the sum of their latencies
	Path      time.Duration // C: the critical path, the longest of the shortest ways to a page
	Saving    time.Duration // the store's total time over its capacity
}

// Predict walks the site without serving it.
func (s *Site) Predict() Prediction {
	p := s.simulate(Unlimited)
	if s.Store.Time > 0 {
		p.Saving = s.Store.Time * time.Duration(len(p.Reachable)) / time.Duration(s.Store.Capacity)
	}
	return p
}

// Floor returns the time that no crawl with so many workers can beat.
func (p Prediction) Floor(workers int) time.Duration {
	return max(p.Path, p.Work/time.Duration(workers), p.Saving)
}

// Ceiling returns the time by which a crawl ends if none of its workers idles
// while a URL waits, and if parsing and saving take no time.
func (p Prediction) Ceiling(workers int) time.Duration {
	return p.Work/time.Duration(workers) + p.Path
}

// Ideal returns the time of such a crawl that takes URLs in the order found.
func (s *Site) Ideal(workers int) time.Duration {
	return s.simulate(workers).Path
}

// simulate works out a crawl without running it. Path is the time at which it ends.
func (s *Site) simulate(workers int) Prediction {
	p := Prediction{Reachable: []int{0}}
	seen := make([]bool, s.Pages)
	seen[0] = true
	var running fetches
	for started := 0; started < len(p.Reachable) || len(running) > 0; {
		if started < len(p.Reachable) && len(running) < workers {
			n := p.Reachable[started]
			started++
			latency := s.Page(n).Latency
			p.Work += latency
			heap.Push(&running, fetch{n, p.Path + latency})
			continue
		}
		done := heap.Pop(&running).(fetch)
		p.Path = done.ends
		for _, n := range s.Page(done.page).Links {
			if !seen[n] {
				seen[n] = true
				p.Reachable = append(p.Reachable, n)
			}
		}
	}
	return p
}

type fetch struct {
	page int
	ends time.Duration
}

// fetches is a [heap.Interface] with the first to end on top.
type fetches []fetch

func (f fetches) Len() int           { return len(f) }
func (f fetches) Less(i, j int) bool { return f[i].ends < f[j].ends }
func (f fetches) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *fetches) Push(x any)        { *f = append(*f, x.(fetch)) }
func (f *fetches) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
