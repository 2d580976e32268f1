package lessontest

// This file runs trials under the explorer, which chooses the order.

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/lesson"
)

// Explore tries crawl on small sites in many orders, and ends the test at a
// fault. It needs the explorer; [Check] calls it when there is one.
func Explore(t *testing.T, crawl lesson.Crawl, model lesson.Model) {
	s := suite{t, crawl, model}
	explore := func(trials []Trial) {
		sched.Explore(t, len(trials), func(n int) error { return s.try(trials[n], (*Outcome).CompleteOrStopped) })
	}
	explore(smallTrials(model))

	// A huge buffer is a fault if a larger site would fill it. It is not if the
	// program itself fills it, with tokens say, which shows on a single page.
	single := Trial{Site: Small("a single page", 0, [][]int{{}}), SmallBuffers: true}
	if o, err := Play(t, crawl, single); err == nil && o.hugeBuffer && o.Complete() == nil {
		var trials []Trial
		for _, trial := range smallTrials(lesson.Capped) {
			trial.SmallBuffers, trial.bound = true, model.Bound(trial.Workers)
			trials = append(trials, trial)
		}
		explore(trials)
	}
}

// smallTrials returns the trials for exploring a crawl, the plainest first.
func smallTrials(model lesson.Model) (trials []Trial) {
	shapes := []struct {
		name  string
		links [][]int
	}{
		{"a diamond", [][]int{{1, 2}, {3}, {3}, {}}},
		{"a long and a short branch", [][]int{{1, 2}, {3}, {}, {}}},
		{"a chain that forks", [][]int{{1}, {2, 3}, {}, {}}},
		{"a page of 4 links", [][]int{{1, 2, 3, 4}, {}, {}, {}, {}}},
		{"a tangle", [][]int{{1, 2, 3}, {4, 0}, {4, 5}, {5, 1}, {}, {2}}},
	}
	add := func(s *site.Site, workers int, cancel bool) {
		trials = append(trials, Trial{
			Site: s, Workers: workers, CancelAnytime: cancel, HoldUps: true,
			bound: model.Bound(workers), eager: model != lesson.Capped && s.Store.Time == 0,
		})
	}
	for _, cancel := range []bool{false, true} {
		for i, shape := range shapes {
			// With no latency every order is possible. With some, requests overlap.
			add(Small(shape.name, 0, shape.links), 2, cancel)
			add(Small(shape.name, 10*time.Millisecond, shape.links), 2+i%2, cancel)
			if !cancel {
				add(Small(shape.name, 0, shape.links), 3, cancel)
			}
		}
		failing := Edited(Small("a page of 4 links, the first broken", 10*time.Millisecond, shapes[3].links), func(n int, page *site.Page) {
			if n == 1 {
				page.Fault = site.Missing
			}
		})
		add(failing, 2, cancel)
		stored := Small("a diamond, and a slow store", 0, shapes[0].links)
		stored.Store = site.Store{Time: 10 * time.Millisecond, Capacity: 2}
		add(stored, 2, cancel)
		add(Small("a single page", 0, [][]int{{}}), 2, cancel)
		add(Small(shapes[1].name, 0, shapes[1].links), 1, cancel)
	}
	return trials
}

// Small returns a site whose pages all take the same time.
func Small(name string, latency time.Duration, links [][]int) *site.Site {
	pages := make([]site.Page, len(links))
	for n := range pages {
		pages[n] = site.Page{Title: fmt.Sprint("Page ", n), Links: links[n], Latency: latency}
	}
	return &site.Site{Name: name, Pages: len(pages), Page: func(n int) site.Page { return pages[n] }}
}

// CompleteOrStopped checks a trial that may or may not have been cancelled.
func (o *Outcome) CompleteOrStopped() error {
	if o.CancelAt != 0 {
		return o.Stopped()
	}
	err := o.Complete()
	if err != nil && o.heldUp && o.NoRepeats() == nil {
		what, _, _ := strings.Cut(err.Error(), "\n")
		return fault(what, timeoutQuestion)
	}
	return err
}

const timeoutQuestion = "Does a timeout or a sleep decide that the crawl is done? A page, or the machine, may be slower than that. Count the pages that are out instead."

// playScheduled plays the trial as one of the explorer's schedules.
func (p *player) playScheduled(s *sched.Schedule) {
	trial := p.outcome.Trial
	p.order = s
	s.HoldUps, s.SmallBuffers, s.Patience = trial.HoldUps, trial.SmallBuffers, trial.Patience
	s.Idle = func() (err error) {
		p.note(func(o *Outcome) {
			if trial.Census > 0 {
				o.PeakGoroutines = max(o.PeakGoroutines, s.Alive())
			}
			if trial.eager && p.out > 0 && p.out < trial.bound && o.CancelAt == 0 && !s.HeldUp() {
				err = o.noneWaiting(p.out)
			}
		})
		return err
	}
	p.play(func(ctx context.Context, job *lesson.Job) {
		if trial.CancelAnytime {
			s.CancelAnytime(func() {
				p.note(func(o *Outcome) { o.CancelAt = cmp.Or(time.Since(p.began), -1) })
				p.cancel()
			})
		}
		job.Parsers = sched.Cores
		p.crawl(ctx, job)
		p.end()
		p.note(func(o *Outcome) {
			o.heldUp, o.hugeBuffer = s.HeldUp(), s.HasHugeBuffer()
			if trial.bound > 0 && o.CancelAt == 0 && len(o.Saves) < o.Site.Pages && s.Alive() > 0 {
				s.Fail(&sched.Fault{Kind: sched.Early, Text: fmt.Sprintf(
					"%s returned while its goroutines were still at work, with %d of %d pages saved.", p.name, len(o.Saves), o.Site.Pages)})
			}
		})
		s.End()
	})
}

// watchRequest shows the latest request in the schedule, and ends that at once
// if the request is wrong, so that the step which made it is the last.
func (p *player) watchRequest(o *Outcome) {
	if p.order == nil {
		return
	}
	earlier, latest := o.Requests[:len(o.Requests)-1], o.Requests[len(o.Requests)-1]
	p.order.Note("fetch", latest.Path)
	if o.bound == 0 {
		return
	}
	err := o.within(o.bound)
	if slices.ContainsFunc(earlier, func(r Request) bool { return r.Path == latest.Path }) {
		err = o.NoRepeats()
	}
	if err != nil {
		p.order.Fail(err)
	}
}

// noneWaiting checks that every link which has come back has been requested.
func (o *Outcome) noneWaiting(out int) error {
	for _, r := range o.Requests {
		n, _ := o.Site.Number(r.Path)
		for _, link := range o.Site.Page(n).Links {
			if !r.out && !slices.ContainsFunc(o.Requests, func(r Request) bool { return r.Path == site.Path(link) }) {
				return &sched.Fault{Kind: sched.Idle, Text: fmt.Sprintf(
					"A worker is idle while work waits: nobody fetches %s, with only %s out.", site.Path(link), cli.Plural(out, "request"))}
			}
		}
	}
	return nil
}
