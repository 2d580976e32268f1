// Package plan makes up runs for tests, by simulating a crawl.
package plan

import (
	"cmp"
	"fmt"
	"time"

	"example.com/spiderlab/kit/timeline"
)

const ms = time.Millisecond

// A Model says which goroutine takes which step.
type Model string

const (
	Serial   Model = "serial"   // the master takes all three
	PerPage  Model = "perPage"  // a new goroutine fetches and parses; the master saves
	Pool     Model = "pool"     // a worker fetches and parses; the master saves
	Shared   Model = "shared"   // a worker takes all three
	Pipeline Model = "pipeline" // fetchers, parsers and savers
)

// Models lists them all.
var Models = []Model{Serial, PerPage, Pool, Shared, Pipeline}

// A Plan describes a crawl of a site shaped like a tree. Zero fields have defaults.
type Plan struct {
	Model                                  Model
	Pages, Links, Workers, Parsers, Savers int
	Fetch, Parse, Save                     time.Duration
}

// Run simulates the crawl.
func (p Plan) Run() *timeline.Run {
	const master = 1
	p.Pages, p.Links, p.Workers = cmp.Or(p.Pages, 100), cmp.Or(p.Links, 20), cmp.Or(p.Workers, 10)
	p.Fetch, p.Parse, p.Save = cmp.Or(p.Fetch, 50*ms), cmp.Or(p.Parse, ms/20), cmp.Or(p.Save, ms/100)
	if p.Model == Serial {
		p.Workers = 1
	}
	run := &timeline.Run{Master: master, Summary: timeline.Summary{
		Lesson: "10_mine", Site: "paper", Workers: p.Workers, Pages: p.Pages, Savers: p.Savers, Cores: 2,
		Latency:      timeline.Millis(p.Fetch * time.Duration(p.Pages)),
		PeakInFlight: min(p.Workers, p.Pages), PeakGoroutines: p.Workers + 1,
	}}

	free := map[int64]time.Duration{} // by goroutine
	take := func(goroutine int, ready, took time.Duration) timeline.Span {
		id := int64(goroutine)
		start := max(ready, free[id])
		free[id] = start + took
		run.Summary.Elapsed = max(run.Summary.Elapsed, timeline.Millis(free[id]))
		return timeline.Span{Start: start, End: free[id], Goroutine: id}
	}
	for n := range p.Pages {
		worker := 1e6 + n%p.Workers
		by := map[Model][3]int{
			Serial:   {master, master, master},
			PerPage:  {worker, worker, master},
			Pool:     {worker, worker, master},
			Shared:   {worker, worker, worker},
			Pipeline: {worker, 2e6 + n%cmp.Or(p.Parsers, 2), 3e6 + n%max(p.Savers, 1)},
		}[p.Model]
		page := &timeline.Page{URL: fmt.Sprint("http://paper.test/p/", n), Parent: -1, Status: 200}
		var ready time.Duration
		if n > 0 {
			page.Parent = int32((n - 1) / p.Links)
			ready = run.Pages[page.Parent].Steps[timeline.Parse].End
		}
		for step, took := range []time.Duration{p.Fetch, p.Parse, p.Save} {
			page.Steps[step] = take(by[step], ready, took)
			ready = page.Steps[step].End
			if p.Model == PerPage && by[step] == worker {
				page.Steps[step].Goroutine = int64(4e6 + n)
			}
		}
		run.Pages = append(run.Pages, page)
	}
	return run
}
