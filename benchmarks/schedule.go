package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/spiderlab/benchmarks/internal/report"
)

const (
	// Crawls run side by side while, together, they are expected to use at most
	// this many thousandths of one core. One that needs more runs alone.
	cpuBudget = 300
	// Starting a program takes the CPU too, so no two start at once.
	stagger = 25 * time.Millisecond
)

// A task is a crawl that waits for its turn.
type task struct {
	floor time.Duration
	load  int64 // the thousandths of a core that it is expected to use, up to cpuBudget
	run   func()
}

func newTask(s *raceSite, bound int, run func()) task {
	floor := s.Floor(bound)
	cores := float64(s.estimatedCPU()) / float64(floor+1)
	return task{floor: floor, load: min(cpuBudget, 1+int64(1000*cores)), run: run}
}

// runAll runs each lesson count times in each race, and judges the races.
func runAll(ctx context.Context, races []*race, count int, keepTimelines bool) {
	var tasks []task
	for round := range count {
		for _, r := range races {
			for _, res := range r.Results {
				res.attempts = append(res.attempts, attempt{})
				tasks = append(tasks, newTask(r.site, cmp.Or(res.entrant.fixedBound, r.Workers), func() {
					res.attempts[round] = r.attempt(ctx, res.entrant, keepTimelines)
				}))
			}
		}
	}

	var done atomic.Int64
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		runTasks(ctx, tasks, &done)
	}()
	for start, running := time.Now(), true; running; {
		report.Progress(fmt.Sprintf("Racing: %d of %d crawls done after %.0fs", done.Load(), len(tasks), time.Since(start).Seconds()))
		select {
		case <-ended:
			running = false
		case <-time.After(200 * time.Millisecond):
		}
	}

	for _, r := range races {
		for _, res := range r.Results {
			res.summarize()
		}
		r.judge()
	}
}

// runTasks starts the crawls that mostly wait, longest first, and then those that
// need the CPU to themselves, in the order given. It returns when all have ended.
func runTasks(ctx context.Context, tasks []task, done *atomic.Int64) {
	waiting := func(t task) time.Duration {
		if t.load == cpuBudget {
			return -1
		}
		return t.floor
	}
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(waiting(b), waiting(a)) })

	cpu := semaphore.NewWeighted(cpuBudget)
	var wg sync.WaitGroup
	for _, t := range tasks {
		if cpu.Acquire(ctx, t.load) != nil {
			break
		}
		wg.Go(func() {
			defer cpu.Release(t.load)
			t.run()
			done.Add(1)
		})
		time.Sleep(stagger)
	}
	wg.Wait()
}
