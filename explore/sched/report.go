package sched

// This file holds what the explorer and a test program say to each other.

import (
	"errors"
	"time"
)

// RequestVariable is the environment variable that names a file with a
// [Request]. The program writes its [Report] to that name with ReportSuffix.
const (
	RequestVariable = "SPIDERLAB_EXPLORE"
	ReportSuffix    = ".report"
)

// A Request tells a test program what to do.
type Request struct {
	Schedules int           // how many to try
	Batch     int           // which of the processes that share the work this is; each tries other schedules
	Steps     int           // if not 0, it may try fewer, to take about this many steps in all
	Limit     time.Duration // if not 0, an ordinary test may try fewer, to end within this
	Timeless  bool          // the test never looks at the time
	Brief     bool          // a failing schedule need not be made simpler

	Plan   *Plan // if not nil, run only this schedule, and report its steps
	States bool  // and fill in each step's Before
	Pause  bool  // and stop where the plan does
}

// A Plan says how to repeat a schedule.
type Plan struct {
	Part    int // which call of [Explore], or of [Run] outside one; -1 is the first Explore
	Variant int
	Seed    uint64
	Choices []Choice // after these, the usual order
}

// A Choice is who takes a step.
type Choice struct {
	Who  int // a goroutine's number, or one of the constants below
	Pick int // the case that a select tries first
}

// The choices that are not goroutines.
const (
	Usual  = -iota // whoever would in the plainest order
	Clock          // time passes, as every goroutine waits
	HoldUp         // time passes, though some could run
	Cancel
)

// A Report is what came of a request.
type Report struct {
	Schedules int  // how many were tried
	Finished  bool // the test ran to its end
	Fault     *Fault
	NoChoice  bool // that came in the only possible order
	Plan      Plan

	// For a request with a plan:
	Steps      []Step
	Goroutines []Goroutine
	Next       int   // who would usually go next
	Others     []int // which of Clock, HoldUp and Cancel could come next
	Shrunk     int   // the site of a buffer that was made small
}

// A Step is one choice, and what came of it.
type Step struct {
	Choice
	Site        int
	Usual       bool        `json:",omitempty"` // the plainest order would have chosen the same
	Forced      bool        `json:",omitempty"` // it is a cancel or a hold-up, or interrupts a goroutine that could go on
	Interrupted int         `json:",omitempty"` // the site at which that one stood
	Blocks      bool        `json:",omitempty"`
	Ends        bool        `json:",omitempty"`
	Notes       []string    `json:",omitempty"`
	Before      []Goroutine `json:",omitempty"` // where everyone stood, if the request asked
}

// A Goroutine is one that was alive after the last step.
type Goroutine struct {
	Number   int
	Site     int
	Ready    bool
	Busy     bool   // it has been running lately, in a program that never ends
	WaitsFor string // empty if it is ready, or blocked in the statement at Site
}

// A Kind is a kind of fault.
type Kind string

const (
	Deadlock  Kind = "deadlock"
	Leak      Kind = "leak"
	Panic     Kind = "panic"
	Endless   Kind = "endless"
	Assertion Kind = "assertion"
	DataRace  Kind = "race"
	Idle      Kind = "idle"  // there is work, and room for it, but everyone waits
	Early     Kind = "early" // it returned while its goroutines were still at work
	Wrong     Kind = "wrong" // any other error: the program did not do its job

	// These are not the program's faults.
	Uncontrolled Kind = "uncontrolled"
	Paused       Kind = "paused"
	excused      Kind = "excused"
)

// A Fault is why a schedule did not end well.
type Fault struct {
	Kind  Kind
	Text  string
	Site  int    // where it happened, if that is known
	Stack string // which may know better
}

func (f *Fault) Error() string { return f.Text }

// asFault describes any error as a fault.
func asFault(err error) *Fault {
	fault := Fault{Kind: Wrong}
	if known, ok := errors.AsType[*Fault](err); ok {
		fault = *known
	}
	fault.Text = err.Error()
	return &fault
}

func kindOf(err error) Kind {
	if err == nil {
		return ""
	}
	return asFault(err).Kind
}
