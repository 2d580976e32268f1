// Package watch looks after a running crawl: it counts the lesson's goroutines,
// tunes the garbage collector and notices a stall.
//
// Go's own check for deadlock never fires in a program that has a socket open.
// Nor does a stack trace show whether a channel belongs to a timer. So this
// package cannot be sure of a deadlock: it warns early, and gives up late.
package watch

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/internal/stacks"
)

const (
	interval  = 100 * time.Millisecond  // between looks at the crawl
	warnAfter = 1500 * time.Millisecond // of a stall
)

// A Crawl is a running crawl, as seen from another goroutine.
type Crawl struct {
	Home     stacks.Home
	MaxStall time.Duration
	Done     <-chan struct{} // closed when the lesson has returned

	Status func() Status // called at every look
	Warn   func(string)  // called at most once
}

// A Status is what a crawl has done so far.
type Status struct {
	Steps, Saved int  // steps begun, and pages saved
	Busy         bool // it waits for something outside the lesson, such as the server
	Cancelled    bool
}

// A Stall is a time in which no step is taken, and all of the lesson's
// goroutines wait on the same lines for channels or locks.
type Stall struct {
	Goroutines []stacks.Goroutine
	length     time.Duration
	status     Status
}

func (s *Stall) Error() string {
	var places []string
	for _, g := range s.Goroutines {
		places = append(places, g.Place())
	}
	slices.Sort(places)
	return fmt.Sprintf("stalled: every goroutine waited for %v, at %s",
		s.length.Truncate(interval), strings.Join(slices.Compact(places), ", "))
}

// Wait returns when the crawl is done, with the highest count of its
// goroutines. It returns sooner, with a stall, if that lasts for MaxStall or if
// it holds up a crawl that is cancelled.
func (c Crawl) Wait() (peak int, _ *Stall) {
	tuneGC()
	peak = 1
	count, look := time.After(2*time.Millisecond), time.Tick(interval)
	var stall Stall
	lastLook, warned := time.Now(), false
	for {
		select {
		case <-c.Done:
			return peak, nil

		case <-count:
			start := time.Now()
			peak = max(peak, c.Home.Count())
			count = time.After(max(10*time.Millisecond, 200*time.Since(start))) // at most 0.5% of the time

		case <-look:
			tuneGC()
			// At most a second: time in which the process was suspended is no stall.
			stall = c.extend(stall, min(time.Since(lastLook), time.Second))
			lastLook = time.Now()
			if stall.length < min(warnAfter, c.MaxStall) {
				continue
			}
			if !warned {
				c.Warn(c.describe(stall))
				warned = true
			}
			if stall.length >= c.MaxStall || stall.status.Cancelled {
				return peak, &stall
			}
		}
	}
}

// extend returns last, longer by elapsed, if nothing has moved since. Otherwise
// it returns a stall of no length.
func (c Crawl) extend(last Stall, elapsed time.Duration) Stall {
	now := Stall{status: c.Status()}
	if now.status.Busy || now.status.Steps != last.status.Steps {
		return now
	}
	now.Goroutines = c.Home.Goroutines("")
	moving := slices.ContainsFunc(now.Goroutines, func(g stacks.Goroutine) bool { return !g.Stuck() })
	if len(now.Goroutines) > 0 && !moving && slices.Equal(now.Goroutines, last.Goroutines) {
		now.length = last.length + elapsed
	}
	return now
}

func (c Crawl) describe(stall Stall) string {
	return fmt.Sprintf("Stalled after %s: no request is out, and every goroutine\n"+
		"of the lesson is waiting.\n\n%s\n\n"+
		"Unless one of them waits for a timer, this is a deadlock. The program ends\n"+
		"at Ctrl-C, or if nothing moves for %v (-max-stall).",
		cli.Plural(stall.status.Saved, "saved page"), c.Home.Describe(stall.Goroutines), c.MaxStall)
}
