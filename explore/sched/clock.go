package sched

import (
	"fmt"
	"slices"
	"time"
)

const (
	spinSteps  = 10_000    // without progress or a wait: then time passes anyway, if it may
	quietSteps = 200_000   // without progress: then the program is going nowhere
	maxSteps   = 3_000_000 // in one schedule of a test, or between two notes
	never      = 100 * 365 * 24 * time.Hour
)

// A clock moves a schedule's virtual time, and notices a program that never ends.
type clock struct {
	began  time.Time
	moving bool
	held   time.Duration // how much time has passed while goroutines could run
	unfair bool          // so much that a sound test might fail

	progressStep int // the latest step at which the program got somewhere
	progressTime time.Time
	waitStep     int // the latest at which a timer woke someone
	nudgeStep    int // the latest at which time was made to pass
	noteStep     int // the latest with a [Schedule.Note]
}

// HeldUp reports whether time has passed while a goroutine could run. Then the
// program cannot be blamed for its times.
func (s *Schedule) HeldUp() bool { return s.clock.held > 0 }

func (c *clock) progress(s *Schedule) {
	c.progressStep, c.progressTime = s.trace.count, time.Now()
}

// advance lets time pass until a goroutine wakes, or at most by limit.
func (c *clock) advance(s *Schedule, limit time.Duration) (woke bool) {
	c.moving = true
	defer func() { c.moving = false }()
	select {
	case <-s.news: // old news
	default:
	}
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-s.news:
		c.waitStep = s.trace.count
		return true
	case <-timer.C:
		return false
	}
}

// wait is the step that follows when every goroutine is waiting.
func (c *clock) wait(s *Schedule) error {
	if s.Idle != nil && !Race { // its locks would hide races
		if err := s.Idle(); err != nil {
			return err
		}
	}
	if !c.advance(s, never) {
		return s.stuck()
	}
	if s.Patience > 0 {
		if c.progress(s); time.Since(c.began) > s.Patience+c.held {
			return endless(s)
		}
	}
	return nil
}

// holdUp lets time pass while goroutines could run, as a busy machine may.
func (c *clock) holdUp(s *Schedule) {
	sleepers := slices.DeleteFunc(slices.Clone(s.all), func(g *G) bool { return g.sleep == awake })
	before := time.Now()
	c.advance(s, time.Minute)
	c.held += time.Since(before)
	// A sleep that ends early is the program's own gamble, unless the test looks at the time.
	sleepEnded := slices.ContainsFunc(sleepers, func(g *G) bool { return g.sleep == awake })
	c.unfair = c.unfair || !sleepEnded || !session.Timeless
}

// check comes before each step.
func (c *clock) check(s *Schedule) error {
	now := s.trace.count
	quiet := now - c.progressStep
	if s.HoldUps && now-max(c.waitStep, c.nudgeStep, c.progressStep) >= spinSteps {
		// It may be spinning until a timer fires. Time flies faster the longer it does.
		before := time.Now()
		c.nudgeStep = now
		c.advance(s, time.Millisecond<<min(quiet/spinSteps, 20))
		c.held += time.Since(before)
		c.unfair = c.unfair || c.held > 100*time.Millisecond
		s.gather()
	}
	switch {
	case quiet > quietSteps && quiet%spinSteps == 1 && quiet > 2*c.progressStep && c.hopeless(s):
		return endless(s)
	case now-c.noteStep >= maxSteps && s.Patience > 0:
		return endless(s)
	case now >= maxSteps && s.Patience == 0:
		return &Fault{Kind: Uncontrolled, Text: fmt.Sprintf("One run of it takes more than %d million steps. Give the test a smaller input.", maxSteps/1_000_000), Site: s.last.site}
	}
	return nil
}

// hopeless reports whether waiting longer cannot help a program that gets nowhere.
func (c *clock) hopeless(s *Schedule) bool {
	if c.waitStep <= c.progressStep {
		return true // time stands still
	}
	longSleep := func(g *G) bool { return g.sleep != awake && g.lastStep < s.trace.count-quietSteps/2 }
	return time.Since(c.progressTime) > time.Minute && !slices.ContainsFunc(s.all, longSleep)
}

func endless(s *Schedule) error {
	switch {
	case s.ended:
		return &Fault{Kind: Leak, Text: "Leak: it returned, and left goroutines that run for ever."}
	case s.trace.count-s.clock.waitStep > spinSteps/2:
		return &Fault{Kind: Endless, Text: "It spins: it uses the CPU and gets nowhere."}
	}
	return &Fault{Kind: Endless, Text: "It never ends: some goroutines go round in circles."}
}
