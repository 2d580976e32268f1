package sched

import (
	"math/rand/v2"
	"slices"
)

// A strategy chooses who goes next, given who usually would. It reports false
// to stop the schedule there.
type strategy interface {
	choose(s *Schedule, usual int) (Choice, bool)
}

// A follower keeps to a list of choices as far as it can. It passes over those
// that are not possible, so that a list which was edited still gives a schedule.
type follower struct {
	choices []Choice
	pause   bool
}

func (f *follower) choose(s *Schedule, usual int) (Choice, bool) {
	for len(f.choices) > 0 {
		next := f.choices[0]
		if next.Who == Clock && usual != Clock {
			return Choice{Who: usual}, true // someone has more to do first
		}
		if f.choices = f.choices[1:]; next.Who == Usual {
			next.Who = usual
		}
		if s.can(next.Who, usual) {
			return next, true
		}
	}
	return Choice{Who: usual}, !f.pause
}

// A gambler draws an order at random. No one way of drawing finds every kind of
// bug, so each schedule has one of three:
//
//   - A walk, which stays with the same goroutine more or less often.
//   - Random priorities: the highest always runs, but at a few steps it drops to
//     the bottom. This is PCT (Burckhardt and others, ASPLOS 2010). It finds bugs
//     that need a goroutine to be far behind the rest.
//   - Random priorities, and a line or two at which goroutines drop to the bottom.
//     It finds bugs that need two of them in the same gap.
type gambler struct {
	dice *rand.Rand

	stay      float64 // for a walk, the chance of no switch; else 0
	dropAt    [3]int  // steps
	dropSites [2]int
	bottom    int
	polite    bool // a goroutine is interrupted only when it drops

	cancelAt, holdUpAt int // steps
}

// newGambler draws a strategy. The steps of an earlier schedule tell it how long
// one is, and which lines it has.
func newGambler(seed uint64, earlier []Step) *gambler {
	g := &gambler{dice: rand.New(rand.NewPCG(seed, 1)), holdUpAt: -1}
	anyStep := func() int { return 1 + g.dice.IntN(len(earlier)+1) }
	switch g.dice.IntN(3) {
	case 0:
		g.stay = []float64{0.01, 0.6, 0.9}[g.dice.IntN(3)]
	case 1:
		for i := range g.dice.IntN(len(g.dropAt) + 1) {
			g.dropAt[i] = anyStep()
		}
	case 2:
		if len(earlier) > 0 {
			for i := range 1 + g.dice.IntN(2) {
				g.dropSites[i] = earlier[g.dice.IntN(len(earlier))].Site
			}
			g.polite = g.dice.IntN(3) == 0
		}
		g.dropAt[0] = anyStep() * g.dice.IntN(2)
	}
	g.cancelAt = anyStep() - 1
	if g.dice.IntN(6) == 0 {
		g.holdUpAt = anyStep()
	}
	return g
}

// bePolite makes g interrupt goroutines only at up to two of the sites where
// steps do, and only once at each.
func (g *gambler) bePolite(steps []Step) {
	sites := []int{0}
	for _, step := range steps {
		if step.Interrupted > 0 {
			sites = append(sites, step.Interrupted)
		}
	}
	g.stay, g.dropAt, g.polite = 0, [3]int{}, true
	g.dropSites = [2]int{sites[g.dice.IntN(len(sites))], sites[max(0, len(sites)-1-g.dice.IntN(3))]}
}

func (g *gambler) choose(s *Schedule, usual int) (Choice, bool) {
	now := s.trace.count
	switch {
	case now >= g.cancelAt && s.can(Cancel, usual):
		return Choice{Who: Cancel}, true
	case now == g.holdUpAt && s.can(HoldUp, usual):
		if g.dice.IntN(2) == 0 {
			g.holdUpAt += 1 + g.dice.IntN(8) // and again soon
		}
		return Choice{Who: HoldUp}, true
	case usual == Clock:
		return Choice{Who: Clock}, true
	}
	choice := Choice{Pick: g.dice.IntN(5040)} // which 2 to 10 all divide, so that cases have equal chances
	if g.stay > 0 {
		choice.Who = g.walk(s)
	} else {
		choice.Who = g.highest(s, now)
	}
	return choice, true
}

func (g *gambler) walk(s *Schedule) (who int) {
	if s.last != nil && s.last.ready() && g.dice.Float64() < g.stay {
		return s.last.number
	}
	count := 0
	for _, other := range s.stopped {
		if other.ready() {
			if count++; g.dice.IntN(count) == 0 {
				who = other.number
			}
		}
	}
	return who
}

func (g *gambler) highest(s *Schedule, now int) int {
	if last := s.last; last != nil {
		i := slices.Index(g.dropSites[:], last.site)
		atSite := i >= 0 && last.stopped && (!g.polite || g.dice.IntN(3) == 0)
		if atSite && g.polite {
			g.dropSites[i] = 0
		}
		// The drop at every 300th step keeps a goroutine that spins from starving the rest.
		if atSite || slices.Contains(g.dropAt[:], now) || now%300 == 0 {
			g.bottom--
			last.priority = g.bottom
		} else if g.polite && last.ready() {
			return last.number
		}
	}
	var best *G
	for _, other := range s.stopped {
		if other.priority == 0 {
			other.priority = 1 + g.dice.IntN(1<<20)
		}
		if other.ready() && (best == nil || other.priority > best.priority) {
			best = other
		}
	}
	return best.number
}
