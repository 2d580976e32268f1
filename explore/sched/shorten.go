package sched

import (
	"slices"
	"strings"
)

// A cost is how hard a schedule is to follow. Earlier parts weigh more.
type cost [4]int

func (c cost) less(other cost) bool { return slices.Compare(c[:], other[:]) < 0 }

func (a attempt) cost() cost {
	var forced, switches, unusual int
	steps := a.trace.shown()
	for i, step := range steps {
		if step.Forced {
			forced++
		}
		if i > 0 && step.Who != steps[i-1].Who {
			switches++
		}
		if !step.Usual {
			unusual++
		}
	}
	if len(steps) == maxRecorded { // it never ends, so only its beginning matters
		return cost{forced, maxSteps, unusual}
	}
	return cost{forced, switches, len(steps), unusual}
}

// cause tells faults apart. A job's faults end with a question, which is the
// same for all of one kind.
func (a attempt) cause() string {
	if kind := kindOf(a.err); kind != Wrong {
		return string(kind)
	}
	text := a.err.Error()
	return text[strings.LastIndex(text, "\n")+1:]
}

// simplify returns the simplest schedule that it can find with the same fault.
// Edits alone get stuck, so it also looks for the fault afresh, on every input,
// interrupting goroutines at only one or two of the places where this one does.
func (e search) simplify(a attempt) attempt {
	if kindOf(a.err) == Uncontrolled || a.trace.count >= maxSteps { // each try would take seconds
		return a
	}
	best := e.shorten(a)
	if Race { // which is too slow for more
		return best
	}
	for n, steps := 0, 0; steps < 150_000<<min(best.interruptions(), 3) && best.trace.count < MaxShown; n++ {
		variant := n % len(e.earlier)
		how := newGambler(uint64(n), e.earlier[variant])
		how.bePolite(best.trace.shown())
		other := e.attempt(variant, uint64(n), how)
		if steps += other.trace.count + 100; other.beats(best) {
			if best = other; best.interruptions() > 1 {
				best = e.shorten(best)
			}
		}
	}
	return e.shorten(best)
}

func (a attempt) interruptions() int { return a.cost()[0] }

func (a attempt) beats(other attempt) bool {
	return a.err != nil && a.cause() == other.cause() && a.cost().less(other.cost())
}

// shorten edits a failing schedule for as long as that gives a simpler one with
// the same fault.
func (e search) shorten(best attempt) attempt {
	const maxRuns = 300
	budget := 300_000 // steps
	for improved := true; improved; {
		improved = false
		runs := runsOf(best.trace.shown())
		for i := 0; i < min(len(runs), maxRuns) && budget > 0; i++ {
			for _, edited := range edits(runs[:min(len(runs), maxRuns)], i) {
				a := e.attempt(best.plan.Variant, best.plan.Seed, &follower{choices: edited})
				budget -= a.trace.count + 100
				if a.beats(best) {
					best, improved = a, true
					runs = runsOf(best.trace.shown())
					break
				}
			}
		}
	}
	return best
}

// runsOf cuts steps wherever the goroutine changes.
func runsOf(steps []Step) (runs [][]Choice) {
	for i, step := range steps {
		if i == 0 || step.Who != steps[i-1].Who {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], step.Choice)
	}
	return runs
}

// edits returns the lists of choices that differ from runs at run i.
func edits(runs [][]Choice, i int) [][]Choice {
	before, run, after := slices.Concat(runs[:i]...), runs[i], runs[i+1:]
	rest := slices.Concat(after...)
	who := run[0].Who
	all := [][]Choice{
		before,                      // go on in the usual order
		slices.Concat(before, rest), // leave it out
	}
	if who > 0 {
		plain := slices.Repeat([]Choice{{Who: who}}, len(run)+100)
		all = append(all, slices.Concat(before, run, plain, rest)) // let it run until it blocks
		if !slices.Equal(run, plain[:len(run)]) {
			all = append(all, slices.Concat(before, plain[:len(run)], rest)) // take the first case of each select
		}
	}
	if j := slices.IndexFunc(after, func(later []Choice) bool { return later[0].Who == who }); j >= 0 {
		between, next, last := slices.Concat(after[:j]...), after[j], slices.Concat(after[j+1:]...)
		all = append(all, // join it with the same goroutine's next run, there or here
			slices.Concat(before, between, run, next, last),
			slices.Concat(before, run, next, between, last))
	}
	if len(after) > 0 { // swap it with the next
		all = append(all, slices.Concat(before, after[0], run, slices.Concat(after[1:]...)))
	}
	return all
}
