package sched

var (
	resets     []func() // give package-level variables their first values again
	lastInitID int64    // goroutines up to this one were started by the first initialisation
	replaced   bool     // which has since been repeated
)

// OnReset registers the nth step of the packages' initialisation, which has just run.
func OnReset(n int, f func()) {
	resets = append(resets, make([]func(), max(0, n+1-len(resets)))...)
	resets[n] = f
	newest := make(chan int64)
	go func() { newest <- goroutineID() }()
	lastInitID = <-newest
}

// Zero resets a variable that has no initialiser.
func Zero[T any](variable *T) { *variable = *new(T) }

// initialise makes the package-level variables anew, as a fresh process would.
func (s *Schedule) initialise() {
	if len(resets) == 0 {
		return
	}
	replaced = true
	collect()
	for _, reset := range resets {
		if reset != nil {
			reset()
		}
	}
	s.gather()
	for _, g := range s.all {
		g.background = true
	}
}

// retireIfReplaced blocks a goroutine of the first initialisation for ever. The
// variables are no longer its own, and each schedule starts another in its place.
func retireIfReplaced() {
	publish()
	if replaced {
		if id := goroutineID(); 1 < id && id <= lastInitID {
			select {}
		}
	}
}
