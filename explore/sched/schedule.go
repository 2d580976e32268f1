package sched

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// A Schedule is one run of the program, in one order. The function given to
// [Run] sets the exported fields before it calls the program.
type Schedule struct {
	HoldUps      bool          // time may pass while goroutines could run
	SmallBuffers bool          // see [HugeBuffer]
	Patience     time.Duration // if not 0, the virtual time by which it must end
	Idle         func() error  // if not nil, checks the program whenever all of it waits

	test     *testing.T // set if the program is a test, which may fail or leave goroutines to end later
	plan     Plan
	strategy strategy
	trace    trace

	schedulerID int64
	all         []*G // by number
	stopped     []*G // by number
	running     *G   // nil once it has blocked
	last        *G   // the one that took the latest step
	clock       clock
	rolls       uint64
	selected    bool          // a select has run
	hugeBuffer  int           // the site of one, if any was made
	news        chan struct{} // wakes the scheduler while it waits for the clock
	cancel      chan func()   // holds what [Schedule.CancelAnytime] was given, until it is called
	over        chan struct{} // closed when it has ended well

	mu       sync.Mutex // guards the fields below
	byID     [64]*G
	arrivals *G
	keys     map[any]int
	fault    error
	ended    bool
}

// active is the schedule that is running, if any.
var active *Schedule

// Active reports whether the caller is inside a schedule.
func Active() bool { return active != nil }

// Run runs body as one schedule, and returns its fault. Body calls the program,
// and then [Schedule.End]. After a fault its goroutines stay where they are.
func Run(t *testing.T, body func(*Schedule)) (err error) {
	if active != nil {
		Self().abandon(&Fault{Kind: Uncontrolled, Text: "It starts a schedule inside a schedule."})
	}
	s := session.newSchedule()
	finished := false
	defer func() {
		active = nil
		// synctest panics if goroutines remain, as they do after a fault.
		if cause := recover(); cause != nil && !finished {
			err = &Fault{Kind: Uncontrolled, Text: fmt.Sprint("Its packages cannot be initialised again: ", cause, ".")}
		}
	}()
	synctest.Test(t, func(*testing.T) {
		s.schedulerID, s.clock.began = goroutineID(), time.Now()
		s.news, s.over, s.cancel = make(chan struct{}, 1), make(chan struct{}), make(chan func(), 1)
		s.clock.progress(s)
		active = s
		s.initialise()
		go body(s)
		if err = s.loop(); err == nil {
			active = nil
			close(s.over)
			synctest.Wait()
		}
		finished = true
	})
	return err
}

// CancelAnytime lets the scheduler call cancel once, at any step.
func (s *Schedule) CancelAnytime(cancel func()) { s.cancel <- cancel }

// End says that the program has returned, and waits for what it left running.
func (s *Schedule) End() {
	s.lock()
	s.ended = true
	s.unlock()
	s.notify()
	<-s.over
}

// Fail ends the schedule after this step. The first fault counts.
func (s *Schedule) Fail(err error) {
	s.lock()
	if s.fault == nil {
		s.fault = err
	}
	s.unlock()
	s.notify()
}

// HasHugeBuffer reports whether the program made a channel that SmallBuffers would change.
func (s *Schedule) HasHugeBuffer() bool { return s.hugeBuffer != 0 }

// loop is the scheduler.
func (s *Schedule) loop() (err error) {
	for err == nil {
		s.gather()
		// A failed test runs on, for the sake of its cleanups, unless it is being shown.
		if !Race && s.testFailed() && session.Plan != nil {
			break
		}
		if s.fault != nil || s.ended && !s.anyAlive() {
			err = s.fault
			break
		}
		if err = s.clock.check(s); err == nil {
			err = s.step()
		}
	}
	collect()
	return s.verdict(err)
}

func (s *Schedule) testFailed() bool {
	if s.test != nil && s.trace.failedAt == 0 && s.test.Failed() {
		s.trace.failedAt = max(1, s.trace.count)
	}
	return s.trace.failedAt > 0
}

// gather waits until nothing runs, and lists the goroutines that came to a stop.
func (s *Schedule) gather() {
	synctest.Wait()
	publish()
	var newcomers []*G
	for g := s.arrivals; g != nil; g = g.nextArrival {
		if g.stopped = true; g.number == 0 {
			newcomers = append(newcomers, g)
		} else if i, listed := s.find(g.number); !listed {
			s.stopped = slices.Insert(s.stopped, i, g)
		}
	}
	// IDs are in the order of the go statements. Arrivals need not be.
	slices.SortFunc(newcomers, func(a, b *G) int { return cmp.Compare(a.id, b.id) })
	for _, g := range newcomers {
		s.all, s.stopped = append(s.all, g), append(s.stopped, g)
		g.number, g.background = len(s.all), s.running != nil && s.running.background
	}
	if g := s.running; g != nil {
		if i, _ := s.find(g.number); !g.stopped {
			s.stopped = slices.Delete(s.stopped, i, i+1)
		}
		s.trace.endStep(g)
		if g.counted {
			g.counted = false
			s.clock.progress(s)
		}
	}
	s.arrivals, s.running = nil, nil
}

func (s *Schedule) find(number int) (index int, listed bool) {
	return slices.BinarySearchFunc(s.stopped, number, func(g *G, n int) int { return g.number - n })
}

// step lets the strategy choose, and carries out its choice.
func (s *Schedule) step() error {
	usual := s.usual()
	if usual == Clock && s.ended && s.test == nil {
		return s.stuck()
	}
	choice, ok := Choice{Who: usual}, true
	if s.trace.count < maxRecorded {
		choice, ok = s.strategy.choose(s, usual)
	}
	if !ok {
		return &Fault{Kind: Paused}
	}
	s.trace.beginStep(s, choice, usual)
	switch choice.Who {
	case Clock:
		return s.clock.wait(s)
	case HoldUp:
		s.clock.holdUp(s)
	case Cancel:
		(<-s.cancel)()
	default:
		g := s.all[choice.Who-1]
		g.stopped, g.picked, g.lastStep = false, 0, s.trace.count
		s.running, s.last = g, g
		hide()
		g.wake <- choice.Pick
		unhide()
	}
	return nil
}

// usual returns who goes next in the plainest order: the same goroutine while it
// can, then the next by number, and the clock when all are waiting. Now and then
// it moves on anyway, so that a goroutine which spins starves no other.
func (s *Schedule) usual() int {
	from := 0
	if s.last != nil {
		if s.last.ready() && s.trace.count%1000 != 0 {
			return s.last.number
		}
		from, _ = s.find(s.last.number + 1)
	}
	for i := range s.stopped {
		if g := s.stopped[(from+i)%len(s.stopped)]; g.ready() {
			return g.number
		}
	}
	return Clock
}

// can reports whether who may go next.
func (s *Schedule) can(who, usual int) bool {
	switch who {
	case Clock:
		return usual == Clock
	case Cancel:
		return len(s.cancel) > 0 && !s.ended
	case HoldUp:
		// A test that sleeps means: until the rest has settled.
		return s.HoldUps && usual != Clock && !s.ended &&
			!slices.ContainsFunc(s.all, func(g *G) bool { return g.sleep == asleepInTest })
	}
	return 0 < who && who <= len(s.all) && s.all[who-1].ready()
}

// Alive counts the goroutines that are inside the program's code.
func (s *Schedule) Alive() (n int) {
	for _, g := range s.all {
		if g.alive() {
			n++
		}
	}
	return n
}

func (s *Schedule) anyAlive() bool {
	for _, g := range slices.Backward(s.all) { // the oldest have mostly ended
		if g.alive() {
			return true
		}
	}
	return false
}

// stuck returns the fault of a program in which nothing more will happen.
func (s *Schedule) stuck() error {
	if s.ended {
		return &Fault{Kind: Leak, Text: "Leak: it returned, and left goroutines behind."}
	}
	return &Fault{Kind: Deadlock, Text: "Deadlock: every goroutine is waiting for another."}
}

// verdict puts a failed assertion before whatever followed from it. But a test
// that was held up may have met its own timeout, which is no fault.
func (s *Schedule) verdict(err error) error {
	switch kind := kindOf(err); {
	case s.test != nil && s.clock.unfair && (s.testFailed() || kind == Panic && !session.Timeless && isDeliberate(err)):
		return &Fault{Kind: excused}
	case s.testFailed():
		return &Fault{Kind: Assertion, Text: "The test failed."}
	}
	return err
}

func (s *Schedule) notify() {
	if s.clock.moving {
		hide()
		select {
		case s.news <- struct{}{}:
		default:
		}
		unhide()
	}
}

func (s *Schedule) lock()   { hide(); s.mu.Lock() }
func (s *Schedule) unlock() { s.mu.Unlock(); unhide() }

// isDeliberate reports whether a panic is the program's own, as a test's way of
// saying "timed out" is, and not one of the runtime's or package sync's.
func isDeliberate(err error) bool {
	return !regexp.MustCompile(`runtime error|closed channel|nil channel|nil map|sync: `).MatchString(err.Error())
}
