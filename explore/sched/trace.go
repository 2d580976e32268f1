package sched

import "slices"

// maxRecorded is how many steps a strategy chooses. The rest go in the usual order.
const maxRecorded = 100_000

// A trace is the steps of a schedule.
type trace struct {
	count    int
	steps    []Step // the first maxRecorded
	failedAt int    // how many there were when the test failed
}

func (t *trace) beginStep(s *Schedule, choice Choice, usual int) {
	session.steps.Add(1)
	if t.count++; t.count > maxRecorded {
		return
	}
	step := Step{Choice: Choice{Who: choice.Who}, Usual: choice.Who == usual}
	step.Forced = !step.Usual && (choice.Who < 0 || s.last != nil && s.last.number == usual)
	if choice.Who > 0 {
		if step.Site = s.all[choice.Who-1].site; step.Forced {
			step.Interrupted = s.last.site
		}
	}
	if session.States && t.count <= MaxShown {
		step.Before = s.goroutines(false)
	}
	t.steps = append(t.steps, step)
}

func (t *trace) endStep(g *G) {
	if t.count > maxRecorded {
		return
	}
	step := &t.steps[len(t.steps)-1]
	step.Pick, step.Usual = g.picked, step.Usual && g.picked == 0
	step.Ends = g.depth == 0
	step.Blocks = !step.Ends && (!g.stopped || g.until != nil)
}

// hadChoice reports whether anything in s could have gone another way.
func (s *Schedule) hadChoice() bool { return len(s.all) > 1 || s.rolls > 0 || s.selected }

// Note says that the program has got somewhere, and shows it beside the step.
func (s *Schedule) Note(verb, object string) {
	s.lock()
	defer s.unlock()
	s.clock.progress(s)
	s.clock.noteStep = s.trace.count
	if n := s.trace.count; 0 < n && n <= MaxShown && session.Plan != nil {
		s.trace.steps[n-1].Notes = append(s.trace.steps[n-1].Notes, verb+" "+object)
	}
}

// shown returns the steps that led to the fault.
func (t *trace) shown() []Step {
	if t.failedAt > 0 {
		return t.steps[:min(t.failedAt, len(t.steps))]
	}
	return t.steps
}

// replayPlan returns the plan that repeats s.
func (s *Schedule) replayPlan() Plan {
	plan, needed := s.plan, 0
	plan.Choices = nil
	for i, step := range s.trace.shown() {
		if step.Usual {
			step.Who = Usual
		} else {
			needed = i + 1
		}
		plan.Choices = append(plan.Choices, step.Choice)
	}
	if plan.Choices = plan.Choices[:needed]; s.rolls == 0 {
		plan.Seed = 0
	}
	return plan
}

// MaxShown bounds the steps in a report.
const MaxShown = 5000

// describe fills in the steps of s, and where they left everyone.
func (s *Schedule) describe(r *Report) {
	steps := s.trace.shown()
	r.Steps = steps[:min(len(steps), MaxShown)]
	r.Goroutines = s.goroutines(s.trace.count > quietSteps && s.trace.failedAt == 0)
	usual := s.usual()
	r.Next = usual
	r.Others = slices.DeleteFunc([]int{Clock, HoldUp, Cancel}, func(who int) bool { return !s.can(who, usual) })
	if s.SmallBuffers {
		r.Shrunk = s.hugeBuffer
	}
}

// goroutines says where those that are alive stand.
func (s *Schedule) goroutines(endless bool) (alive []Goroutine) {
	for _, g := range s.all {
		if g.depth > 0 {
			busy := endless && g.lastStep > s.trace.count-quietSteps/2
			alive = append(alive, Goroutine{g.number, g.site, g.ready(), busy, g.waitsFor})
		}
	}
	return alive
}
