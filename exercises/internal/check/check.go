// Package check holds what each exercise must do. It runs only under the
// explorer: first small trials in many orders, then larger ones in one order,
// all in the virtual time of package lessontest.
package check

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
)

const (
	ms      = time.Millisecond
	forever = time.Duration(math.MaxInt64)
)

type (
	trial   = lessontest.Trial
	outcome = lessontest.Outcome
)

// A checker tries one function, and ends the test at the first fault.
type checker struct {
	t         *testing.T
	subject   lessontest.Subject
	setting   string // of the latest trial
	exploring bool
}

func newChecker[Func any](t *testing.T, f Func) *checker {
	return &checker{t: t, subject: lessontest.SubjectOf(f)}
}

// expect ends the test unless ok. Its message says what happened, and asks the
// question that leads to the cause.
func (c *checker) expect(ok bool, format string, args ...any) {
	if ok {
		return
	}
	for i, arg := range args {
		if d, isTime := arg.(time.Duration); isTime {
			args[i] = d.Round(ms / 10)
		}
	}
	c.must(fmt.Errorf(format, args...))
}

// A failure unwinds a trial that is being explored.
type failure struct{ error }

func (c *checker) must(err error) {
	if err == nil {
		return
	}
	if err = fmt.Errorf("%s\n%w", c.setting, err); c.exploring {
		panic(failure{err})
	}
	lessontest.Fatal(c.t, err)
}

// explore calls try, which plays and judges one trial, for each of the inputs in many orders.
func explore[Input any](c *checker, inputs []Input, try func(Input)) {
	c.exploring = true
	defer func() { c.exploring = false }()
	sched.Explore(c.t, len(inputs), func(n int) (err error) {
		defer func() {
			cause := recover()
			if f, ok := cause.(failure); ok {
				err = f.error
			} else if cause != nil {
				panic(cause)
			}
		}()
		try(inputs[n])
		return nil
	})
}

// play runs a trial that must end cleanly. The notes add to its setting.
func (c *checker) play(tr trial, crawl lesson.Crawl, notes ...string) *outcome {
	tr.Subject = c.subject
	o, err := lessontest.Play(c.t, crawl, tr)
	c.setting = strings.Join(append([]string{o.Setting()}, notes...), " ")
	c.must(err)
	return o
}

// script is like play, for a function that needs no site.
func (c *checker) script(setting string, f func(ctx context.Context)) {
	c.setting = setting
	_, err := lessontest.Play(c.t, func(ctx context.Context, _ *lesson.Job) { f(ctx) }, trial{Site: lessontest.Star(0), Subject: c.subject})
	c.must(err)
}

// cancels checks that crawl ends as soon as it is cancelled.
func (c *checker) cancels(crawl lesson.Crawl) {
	for _, at := range []time.Duration{-1, 10 * ms, 90 * ms, 130 * ms} {
		c.must(c.play(trial{Site: ordinary(60), CancelAt: at}, crawl).Stopped())
	}
}

// near allows for the rounding in a correct answer, such as a rate limiter's.
func near(a, b time.Duration) bool { return (a - b).Abs() < ms/100 }

// urls returns the URLs of all of a site's pages.
func urls(s *site.Site) []string {
	var all []string
	for n := range s.Pages {
		all = append(all, lessontest.Origin+site.Path(n))
	}
	return all
}

func path(url string) string { return strings.TrimPrefix(url, lessontest.Origin) }
