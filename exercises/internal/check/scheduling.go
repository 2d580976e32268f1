package check

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
)

// RateLimit checks a crawler that keeps its requests apart.
func RateLimit(t *testing.T, crawlEvery func(context.Context, *lesson.Job, time.Duration)) {
	c := newChecker(t, crawlEvery)
	every := func(interval time.Duration) lesson.Crawl {
		return func(ctx context.Context, job *lesson.Job) { crawlEvery(ctx, job, interval) }
	}
	paced := func(s *site.Site, interval time.Duration) {
		o := c.play(trial{Site: s}, every(interval), fmt.Sprintf("Interval: %v.", interval))
		c.must(o.Complete())
		known := slices.Sorted(maps.Values(found(o)))
		for i, r := range o.Requests[1:] {
			before := o.Requests[i]
			c.expect(r.Start-before.Start > interval || near(r.Start-before.Start, interval),
				"%s was requested at %v and %s at %v, only %v later.\nDoes each request wait for an interval since the one before it began, even after a lull?",
				before.Path, before.Start, r.Path, r.Start, r.Start-before.Start)
		}
		var due time.Duration
		for i, r := range o.Requests {
			due = max(due, known[i])
			c.expect(near(r.Start, due), "%s was requested at %v, though a request could have begun at %v.\nWhat was it waiting for?", r.Path, r.Start, due)
			due = r.Start + interval
		}
	}
	explore(c, []func(){
		func() { paced(fan(), 10*ms) },
		func() { paced(together([]int{1, 2}, []int{3}, []int{4}, nil, nil), 4*ms) },
		func() {
			c.must(c.play(trial{Site: fan(), Workers: 2, CancelAnytime: true}, every(10*ms)).CompleteOrStopped())
		},
	}, func(try func()) { try() })
	for _, s := range []*site.Site{lessontest.Star(12), ordinary(40), lessontest.Builtin("chain", 12)} {
		paced(s, 10*ms)
		paced(s, 45*ms)
	}
	c.must(c.play(trial{Site: ordinary(40), Workers: 2}, every(ms)).WithinBound(lesson.Bounded))
	c.cancels(every(time.Second))
}

// PerHost checks visits that are bounded for each host, and in all.
func PerHost(t *testing.T, visitAll func([]string, int, int, func(string))) {
	c := newChecker(t, visitAll)
	type limits struct {
		hosts            string // a letter for each URL
		workers, perHost int
		spread           time.Duration // how much longer each visit takes than the one before
	}
	try := func(bound limits) {
		var list []string
		for i, host := range bound.hosts {
			list = append(list, fmt.Sprintf("http://%c.example/%d", host, i))
		}
		var mu sync.Mutex
		var visits []lessontest.Request
		var done int
		c.script(fmt.Sprintf("%d URLs on the hosts %s. Workers: %d. For each host: %d.", len(list), bound.hosts, bound.workers, bound.perHost), func(context.Context) {
			began := time.Now()
			visitAll(slices.Clone(list), bound.workers, bound.perHost, func(url string) {
				start := time.Since(began)
				time.Sleep(50*ms + time.Duration(slices.Index(list, url))*bound.spread)
				mu.Lock()
				defer mu.Unlock()
				visits = append(visits, lessontest.Request{Path: url, Start: start, End: time.Since(began)})
			})
			done = len(visits)
		})
		c.expect(done == len(list), "There were %d visits.\nIs each URL visited exactly once?", done)

		moments := []time.Duration{0}
		byHost := map[string][]lessontest.Request{}
		host := func(url string) string { return strings.Split(url, "/")[2] }
		for _, v := range visits {
			moments = append(moments, v.Start, v.End)
			byHost[host(v.Path)] = append(byHost[host(v.Path)], v)
		}
		slices.Sort(moments)
		for _, at := range moments {
			all := inFlight(visits, at)
			c.expect(all <= bound.workers, "At %v there were %d visits at once.\nWhat bounds the total?", at, all)
			for _, v := range visits {
				same := inFlight(byHost[host(v.Path)], at)
				c.expect(same <= bound.perHost, "At %v, %s had %d visits at once.\nDo all of its URLs share one bound?", at, host(v.Path), same)
			}
			for _, v := range visits {
				same := inFlight(byHost[host(v.Path)], at)
				c.expect(v.Start <= at || all == bound.workers || same == bound.perHost,
					"At %v, %s was waiting, with %d visits under way and %d of them to its host.\n"+
						"Does a URL that waits for a busy host hold something that the others need?", at, v.Path, all, same)
			}
		}
	}
	explore(c, []limits{{"aab", 2, 1, 0}, {"aaabb", 3, 2, 0}, {"abca", 2, 1, ms}}, try)
	const many = "aaaaaaaaaabbbbbbccdcdcdabe"
	for _, bound := range []limits{{many, 5, 2, ms}, {many, 3, 1, ms}, {many, 10, 3, ms}, {many, 2, 4, ms}} {
		try(bound)
	}
}

// Priorities checks a crawler that takes the lowest rank first.
func Priorities(t *testing.T, crawlBy func(context.Context, *lesson.Job, func(string) int)) {
	c := newChecker(t, crawlBy)
	s := ordinary(80)
	rank := func(url string) int {
		n, _ := s.Number(path(url))
		return n * 37 % 41
	}
	crawl := func(ctx context.Context, job *lesson.Job) { crawlBy(ctx, job, rank) }
	lessontest.Explore(t, crawl, lesson.Bounded)
	for _, workers := range []int{1, 3, 10} {
		o := c.play(trial{Site: s, Workers: workers}, crawl)
		c.must(o.Complete())
		c.must(o.WithinBound(lesson.Bounded))
		c.must(o.OnTime(lesson.Bounded))
		known := found(o)
		for i, r := range o.Requests {
			for _, later := range o.Requests[i:] {
				c.expect(later.Start == r.Start || known[later.Path] > r.Start || rank(later.Path) >= rank(r.Path),
					"%s (rank %d) was requested at %v, while %s (rank %d) had been waiting since %v.\n"+
						"Is the choice made from the whole backlog, at the moment when a worker is free?",
					r.Path, rank(r.Path), r.Start, later.Path, rank(later.Path), known[later.Path])
			}
		}
	}
	c.cancels(crawl)
}

// ResizingPool checks a crawler whose number of workers changes as it runs.
func ResizingPool(t *testing.T, crawlResizing func(context.Context, *lesson.Job, <-chan int)) {
	c := newChecker(t, crawlResizing)
	explore(c, []trial{{Site: fan(), Workers: 2}, {Site: fan(), Workers: 3, CancelAnytime: true}, {Site: tree(7, 3), Workers: 3}}, func(tr trial) {
		c.must(c.play(tr, func(ctx context.Context, job *lesson.Job) {
			sizes := make(chan int, 2)
			defer time.AfterFunc(10*ms, func() { sizes <- 1 }).Stop()
			defer time.AfterFunc(20*ms, func() { sizes <- 2 }).Stop()
			crawlResizing(ctx, job, sizes)
		}, "Then 1 at 10ms, and 2 at 20ms.").CompleteOrStopped())
	})

	const step = 200 * ms
	plan := []int{2, 30, 3, 1, 6} // the size during each step, and the last from then on
	size := func(at time.Duration) int { return plan[min(int(at/step), len(plan)-1)] }

	goroutines := make([]int, len(plan)) // at the end of each step
	crawl := func(ctx context.Context, job *lesson.Job) {
		sizes := make(chan int, len(plan))
		for i := 1; i < len(plan); i++ {
			defer time.AfterFunc(time.Duration(i)*step, func() { sizes <- plan[i] }).Stop()
			defer time.AfterFunc(time.Duration(i)*step-ms, func() { goroutines[i-1] = runtime.NumGoroutine() }).Stop()
		}
		crawlResizing(ctx, job, sizes)
	}
	o := c.play(trial{Site: lessontest.Star(250), Workers: plan[0]}, crawl, fmt.Sprintf("Then, every %v, the next of %v.", step, plan[1:]))
	c.must(o.Complete())
	for at := step / 2; at < o.Requests[len(o.Requests)-1].Start; at += step / 20 {
		out := inFlight(o.Requests, at)
		c.expect(out >= size(at), "At %v only %d requests were out, in a pool of %d with URLs waiting.\n"+
			"Do new workers start at once, and do only the spare ones end?", at, out, size(at))
	}
	for _, r := range o.Requests {
		out := inFlight(o.Requests, r.Start)
		c.expect(out <= size(r.Start), "%s was requested at %v, which made %d requests at once in a pool of %d.\n"+
			"Can a worker take a task while there are too many workers?", r.Path, r.Start, out, size(r.Start))
	}
	ended, spare := goroutines[1]-goroutines[2], plan[1]-plan[2]
	c.expect(ended > spare/2, "The pool shrank from %d to %d, but its goroutines stayed.\nWhat tells a spare worker to return?", plan[1], plan[2])
	for _, at := range []time.Duration{-1, step + ms, 2*step + ms} {
		c.must(c.play(trial{Site: o.Site, Workers: plan[0], CancelAt: at}, crawl).Stopped())
	}
}
