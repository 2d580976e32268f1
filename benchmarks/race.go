package main

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/spiderlab/benchmarks/internal/report"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/chart"
	"example.com/spiderlab/tools/course"
)

// minLimit is the time allowed for a crawl of one page, and is added to that of
// a larger one. A lesson that is still running past its limit is interrupted.
const minLimit = 10 * time.Second

// An entrant is a lesson that is ready to race.
type entrant struct {
	course.Lesson
	short      string // its number, unless another has the same
	fixedBound int    // its requests at once if it ignores -workers, and else 0
}

// enter tries each lesson on a single page, which shows that it runs and what
// bounds it.
func enter(ctx context.Context, lessons []course.Lesson) []entrant {
	const workers = 2
	flags := course.Flags(site.Options{Name: "chain", Pages: 1}, workers)
	entrants := make([]entrant, len(lessons))
	var wg sync.WaitGroup
	for i, lesson := range lessons {
		e := &entrants[i]
		e.Lesson, e.short = lesson, lesson.Name[:2]
		if slices.ContainsFunc(lessons, func(l course.Lesson) bool { return l.Name != e.Name && strings.HasPrefix(l.Name, e.short) }) {
			e.short = e.Name
		}
		wg.Go(func() {
			trial, err := e.Crawl(ctx, proc.Command{Args: flags, Limit: minLimit})
			e.Err = err
			if err == nil && trial.Workers != workers {
				e.fixedBound = cmp.Or(trial.Workers, site.Unlimited)
			}
		})
	}
	wg.Wait()
	return entrants
}

// A race is every lesson on one site. Its exported fields are what -json prints.
type race struct {
	Site    string    `json:"site"`
	Pages   int       `json:"pages"`
	Workers int       `json:"workers"`
	Results []*result `json:"results"`
	Why     []string  `json:"why"` // a sentence each

	site *raceSite
}

// A result is how one lesson did in a race.
type result struct {
	attempt // the one with the median time, unless one went wrong

	Times   []timeline.Millis `json:"runs_ms,omitzero"`
	Spread  float64           `json:"spread"`
	SpeedUp float64           `json:"speed_up,omitzero"` // over the first lesson that fetches one page at a time
	Wins    bool              `json:"wins"`

	entrant  entrant
	attempts []attempt
}

// An attempt is one crawl.
type attempt struct {
	course.Crawl
	Lost  int    `json:"lost"`           // healthy pages that failed or have no record
	Extra int    `json:"extra"`          // records past one for each page
	Error string `json:"error,omitzero"` // why it did not finish

	cause string // what bounded it: see chart.Diagnosis
}

func (a attempt) correct() bool { return a.Error == "" && a.Lost == 0 && a.Extra == 0 }

func newRace(s *raceSite, workers int, entrants []entrant) *race {
	r := &race{Site: s.Name, Pages: len(s.Reachable), Workers: workers, site: s}
	for _, e := range entrants {
		r.Results = append(r.Results, &result{entrant: e})
	}
	return r
}

// attempt runs one crawl, and keeps its timeline only if asked.
func (r *race) attempt(ctx context.Context, e entrant, keepTimeline bool) attempt {
	crawl, err := e.Record(ctx, proc.Command{Args: course.Flags(r.site.options, r.Workers), Limit: r.site.limit()})
	a := attempt{Crawl: crawl}
	a.Lesson = e.Name
	if err != nil {
		a.Error = err.Error()
	} else {
		a.Lost, a.Extra = max(0, r.site.healthy-(a.Pages-a.Failed)), max(a.Duplicates, a.Pages-r.Pages)
		a.cause = chart.New(a.Run).Diagnose().Cause
	}
	if !keepTimeline {
		a.Run = nil
	}
	return a
}

// summarize sums up a lesson's attempts. If any went wrong, the result shows one that did.
func (res *result) summarize() {
	attempts := res.attempts
	if i := slices.IndexFunc(attempts, func(a attempt) bool { return a.Error != "" }); i >= 0 {
		res.attempt = attempts[i]
		return
	}
	for _, a := range attempts {
		res.Times = append(res.Times, a.Elapsed)
	}
	res.attempt, res.Spread = report.Median(attempts, attempt.Time)
	if wrong := slices.DeleteFunc(slices.Clone(attempts), attempt.correct); len(wrong) > 0 {
		res.attempt, _ = report.Median(wrong, attempt.Time)
	}
}

// finishers returns the results that have a time.
func (r *race) finishers() []*result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(res *result) bool { return res.Error != "" })
}
