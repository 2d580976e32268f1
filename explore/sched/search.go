package sched

import (
	"regexp"
	"runtime"
	"testing"
	"time"
)

// Test stands in for the test function f. If it is to be explored, each schedule
// is a whole run of it, with its subtests and cleanups. If not, it calls
// [Explore] or [Run] itself, or has nothing to explore.
func Test(t *testing.T, f func(*testing.T), explore bool) {
	if !Enabled() || Active() {
		f(t)
		return
	}
	t.Cleanup(func() {
		if session.report.Finished = true; t.Failed() && session.report.Fault == nil {
			session.report.Fault = &Fault{Kind: Assertion, Text: "The test failed."}
		}
		session.write()
	})
	runtime.Gosched() // goroutines of the initialisation get to their waits
	if !explore {
		f(t)
		return
	}
	match := func(pattern, name string) (bool, error) {
		matched, err := regexp.MatchString(pattern, name)
		return matched || name == Bubble, err
	}
	Explore(t, 1, func(int) error {
		return Run(t, func(s *Schedule) {
			s.HoldUps = true
			testing.RunTests(match, []testing.InternalTest{{Name: t.Name(), F: func(t *testing.T) {
				s.test = t
				f(t)
			}}})
			s.End()
		})
	})
}

// Bubble is the name of the subtest that stands in for a call of synctest.Test.
const Bubble = "synctest"

// StrictTime makes time pass only when every goroutine waits, as in a bubble.
func StrictTime() { active.HoldUps = false }

// Explore calls try for each schedule, and ends the test at a fault. Try calls
// [Run] once, and judges what came of it. The variants are its inputs, from the
// smallest up.
func Explore(t *testing.T, variants int, try func(variant int) error) {
	session.parts++
	e := search{session.parts, session.report.Schedules + session.Schedules, try, make([][]Step, variants)}
	if plan := session.Plan; plan != nil {
		if plan.Part == e.part || plan.Part < 0 {
			a := e.attempt(plan.Variant%variants, plan.Seed, &follower{plan.Choices, session.Pause})
			session.report.Schedules = 1
			if a.err != nil && kindOf(a.err) != excused {
				Fatal(t, a.err)
			}
			a.describe(&session.report)
			t.SkipNow()
		}
		return
	}
	if a, failed := e.find(); failed {
		a.report() // in case a shorter one should crash the process
		if !session.Brief {
			e.simplify(a).report()
		}
		t.FailNow()
	}
}

// Fatal ends the test with a fault of the latest schedule.
func Fatal(t *testing.T, err error) {
	attempt{session.latest, err}.report()
	t.FailNow()
}

// A search is one call of Explore.
type search struct {
	part    int
	until   int // the count of schedules at which it ends
	try     func(variant int) error
	earlier [][]Step // for each variant, a whole schedule
}

// An attempt is a schedule that has run.
type attempt struct {
	*Schedule
	err error
}

func (e search) attempt(variant int, seed uint64, how strategy) attempt {
	s := &Schedule{plan: Plan{Part: e.part, Variant: variant, Seed: seed}, strategy: how}
	s.trace.steps = make([]Step, 0, len(e.earlier[variant])*5/4)
	session.next = s
	return attempt{s, e.try(variant)}
}

func (a attempt) report() {
	session.report.Fault = asFault(a.err)
	if a.Schedule != nil {
		session.report.NoChoice = a.test != nil && !a.hadChoice()
		if session.report.Plan = a.replayPlan(); session.Plan != nil {
			a.describe(&session.report)
		}
	}
	session.write()
}

// find tries schedules until one fails. Each depends only on its number, so the
// result is the same in every run.
func (e search) find() (a attempt, failed bool) {
	const enoughToBranch = 20
	began, branched, steps := time.Now(), len(e.earlier) > 1, 0
	for n := 0; session.report.Schedules < e.until && n < 2*e.until; n++ {
		seed := uint64(session.Batch)<<20 + uint64(n)
		variant := n % len(e.earlier)
		var how strategy = &follower{}
		if n > 0 {
			how = newGambler(seed, e.earlier[variant])
		}
		a = e.attempt(variant, seed, how)
		if a.trace.count > 2*len(e.earlier[variant])/3 { // not one that was cut short
			e.earlier[variant] = a.trace.steps
		}
		if kindOf(a.err) == excused && n == 0 {
			a.err = &Fault{Kind: Uncontrolled, Text: "It keeps the processor busy until its own timeout.", Site: a.last.site}
		}
		if kindOf(a.err) != excused {
			if session.report.Schedules++; a.err != nil {
				return a, true
			}
		}
		branched, steps = branched || a.hadChoice(), steps+a.trace.count
		if session.Steps > 0 && steps > session.Steps {
			break
		}
		if a.test != nil && (!branched && n >= enoughToBranch || session.Limit > 0 && time.Since(began) > session.Limit) {
			break
		}
	}
	return a, false
}
