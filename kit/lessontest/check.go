// Package lessontest holds the checks that every model must pass.
//
// They run a lesson's own crawl against an in-memory server, in the virtual
// time of testing/synctest. So they take milliseconds, they can demand exact
// times, and a hang gets an explanation in place of a timeout.
//
// Under plain go test, Go chooses the order of the goroutines. Under the
// explorer the same checks also try small sites in thousands of orders.
//
// A lesson's test calls [Check]. To ask a question of your own, [Play] a [Trial].
package lessontest

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"

	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/internal/stacks"
	"example.com/spiderlab/kit/lesson"
)

// Check fails t, with an explanation, unless crawl does the job as model promises.
func Check(t *testing.T, crawl lesson.Crawl, model lesson.Model) {
	t.Helper()
	if sched.Enabled() {
		Explore(t, crawl, model)
		if sched.OrdersOnly() {
			return
		}
	}
	err := Diagnose(t, crawl, model)
	if errors.Is(err, ErrCannotJudge) {
		message := fmt.Sprintf("%v\nFor a verdict: go run ./exercises check %s", err, stacks.HomeOf(crawl).Name())
		fmt.Println(message)
		t.SkipNow()
	}
	if _, slow := errors.AsType[tooSlow](err); slow && model == lesson.Bounded && !sched.Enabled() && Diagnose(t, crawl, lesson.Capped) == nil {
		err = fmt.Errorf("%w\n\nIn all else the crawl is correct. If your model waits on purpose, promise\n"+
			"lesson.Capped in place of lesson.Bounded, in main.go and main_test.go", err)
	}
	if err != nil {
		Fatal(t, err)
	}
}

// Fatal ends the test with the fault of the latest trial.
func Fatal(t *testing.T, err error) {
	t.Helper()
	if sched.Enabled() {
		sched.Fatal(t, err)
	}
	t.Fatalf("\n%v", err)
}

// Diagnose is like [Check], but returns the first fault that it finds. Small
// sites come first, so that the explanation is easy to follow.
func Diagnose(t *testing.T, crawl lesson.Crawl, model lesson.Model) error {
	t.Helper()
	if !sched.Enabled() { // the explorer resets package-level variables
		if name := statefulVariable(stacks.HomeOf(crawl)); name != "" {
			return fmt.Errorf("%w: %s is a package-level variable, which would carry one crawl's state into the next", ErrCannotJudge, name)
		}
	}
	s := suite{t, crawl, model}
	for _, check := range []func() error{s.shapes, s.failures, s.slowPage, s.bound, s.cancelling, s.pageLimit, s.scale} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

type suite struct {
	t     *testing.T
	crawl lesson.Crawl
	model lesson.Model
}

// try plays a trial, judges it, and adds the setting to any fault.
func (s suite) try(trial Trial, judge func(*Outcome) error) error {
	o, err := Play(s.t, s.crawl, trial)
	if err == nil {
		err = cmp.Or(judge(o), o.WithinBound(s.model))
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s\n%w", o.Setting(), err)
}

// tryAll plays each site with 1, 2 and 10 workers, where workers matter.
func (s suite) tryAll(judge func(*Outcome) error, sites ...*site.Site) error {
	counts := []int{10, 2, 1}
	if s.model == lesson.Serial || s.model == lesson.Unbounded {
		counts = counts[:1]
	}
	for _, site := range sites {
		for _, workers := range counts {
			if err := s.try(Trial{Site: site, Workers: workers}, judge); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s suite) completeOnTime(o *Outcome) error { return cmp.Or(o.Complete(), o.OnTime(s.model)) }

func (s suite) shapes() error {
	sites := []*site.Site{
		site.Graph("a single page", [][]int{{}}),
		site.Graph("a diamond", [][]int{{1, 2}, {3}, {3}, {}}),
		site.Graph("self-links", [][]int{{0, 1, 1}, {1, 1}}),
		site.Graph("a cycle", [][]int{{1}, {2}, {0, 1}}),
		Builtin("chain", 12), Builtin("classic", 30), Builtin("default", 100),
	}
	for seed := range 8 {
		sites = append(sites, random(seed))
	}
	return s.tryAll(s.completeOnTime, sites...)
}

func (s suite) failures() error {
	unretried := Builtin("flaky", 50)
	unretried.Retries = 0
	return s.tryAll((*Outcome).Complete, unretried, Builtin("flaky", 50))
}

// slowPage outlasts any timeout that stands in for knowing that the crawl is done.
func (s suite) slowPage() error {
	slow := Edited(site.Graph("a chain with a page that takes 2 minutes", [][]int{{1}, {2}, {}}), func(n int, page *site.Page) {
		if n == 1 {
			page.Latency = 2 * time.Minute
		}
	})
	return s.try(Trial{Site: slow, Workers: 2}, func(o *Outcome) error {
		if o.Complete() != nil && o.NoRepeats() == nil {
			return fault("The crawl gave up on the slow page, or never followed its link.", timeoutQuestion)
		}
		return o.Complete()
	})
}

// bound checks that the model reaches its bound, and that a Bounded one bounds
// its goroutines too, even while a slow store keeps finished pages waiting.
func (s suite) bound() error {
	// Room for a pipeline's other stages, and for a few goroutines that steer.
	const workers = 10
	allowed := workers + max(runtime.GOMAXPROCS(0), sched.Cores) + 5
	links := 4 * allowed
	slow := Star(links)
	slow.Name += ", and a slow store"
	slow.Store = site.Store{Time: 50 * time.Millisecond, Capacity: 1}

	return cmp.Or(
		s.try(Trial{Site: Star(links), Workers: workers}, func(o *Outcome) error {
			if want := min(s.model.Bound(workers), links); o.PeakInFlight < want && s.model != lesson.Capped {
				return fault(fmt.Sprintf("At most %d requests were out at once, though there was room and work for %d.", o.PeakInFlight, want),
					"What keeps the next fetch from starting?")
			}
			return nil
		}),
		s.try(Trial{Site: slow, Workers: workers, Census: 110 * time.Millisecond}, func(o *Outcome) error {
			if s.model != lesson.Unbounded && s.model != lesson.Capped && o.PeakGoroutines > allowed {
				return fault(fmt.Sprintf("%d goroutines were alive at once, for %d workers.", o.PeakGoroutines, workers),
					"Is a slot taken before the go statement, and kept until the page is handed over?")
			}
			return o.Complete()
		}),
	)
}

// cancelling cancels before the start, in the very instants at which answers
// arrive, and between them.
func (s suite) cancelling() error {
	for _, site := range []*site.Site{Builtin("default", 24), Builtin("slowstore", 24), Builtin("flaky", 12)} {
		whole, err := Play(s.t, s.crawl, Trial{Site: site, Workers: 4})
		if err != nil {
			return fmt.Errorf("%s\n%w", whole.Setting(), err)
		}
		moments := []time.Duration{-1, whole.Elapsed - 1}
		for i := 0; i < len(whole.Requests); i += 5 {
			r := whole.Requests[i]
			moments = append(moments, (r.Start+r.End)/2, r.End)
		}
		for _, at := range moments {
			if err := s.try(Trial{Site: site, Workers: 4, CancelAt: at}, (*Outcome).Stopped); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s suite) pageLimit() error {
	return s.try(Trial{Site: Builtin("default", 100), MaxPages: 25}, func(o *Outcome) error {
		if len(o.Requests) != o.MaxPages || len(o.Saves) != o.MaxPages {
			return fault(fmt.Sprintf("With -max-pages %d there were %d requests and %d records.", o.MaxPages, len(o.Requests), len(o.Saves)),
				"Does the crawl carry on as usual when the job skips a page?")
		}
		return nil
	})
}

// scale overflows any buffer that was only meant to be large enough.
func (s suite) scale() error {
	// With one worker, nobody else can drain what it fills.
	if err := s.try(Trial{Site: Star(10_000), Workers: 1}, s.completeOnTime); err != nil {
		return err
	}
	// And a cancel strands whoever found no room. The explorer shrinks larger buffers.
	wide := Star(sched.HugeBuffer + 50)
	return s.try(Trial{Site: wide, CancelAt: wide.Page(0).Latency + 10*time.Millisecond}, (*Outcome).Stopped)
}
