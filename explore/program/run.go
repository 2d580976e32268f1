package program

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/spiderlab/explore/rewrite"
	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/proc"
)

// How many schedules each test gets, unless the caller says. The race detector
// needs fewer, as it also sees accesses that only might have collided.
const (
	defaultSchedules = 4000
	raceSchedules    = 250
	usualSteps       = 600             // in a schedule; of longer ones, fewer are tried
	testLimit        = 5 * time.Second // after which an ordinary test gets no more
)

// A Binary is a program that is built.
type Binary struct {
	*Program
	file string
	race bool

	Env      []string      // added to each process's environment
	Memory   int64         // if not 0, a process that holds more bytes is stopped, with [proc.ErrMemory]
	CPU      time.Duration // likewise for its processor time, with [proc.ErrCPU]
	Confined bool          // it runs in a scratch folder, and not in the package's
	Brief    bool          // a fault is only found, and not shortened or repeated for the sake of its story
}

// A Result is what came of one test.
type Result struct {
	sched.Report
	Test   string
	Token  string // repeats the schedule; empty if it is not known
	Output string // what the test printed
}

// For [Binary.Explore], in place of a number of schedules:
const (
	Quick = 0  // the default number, or fewer of an ordinary test that is slow
	Fixed = -1 // the default number, however long that takes
)

// Explore tries each test in so many schedules. It stops after the first fault,
// which is then the last result.
func (b *Binary) Explore(ctx context.Context, schedules int) (results []*Result, err error) {
	request := sched.Request{Schedules: schedules, Brief: b.Brief}
	if schedules == Quick {
		request.Limit = testLimit
	}
	if schedules <= 0 {
		if request.Schedules = defaultSchedules; b.race {
			request.Schedules = raceSchedules
		}
		request.Steps = request.Schedules * usualSteps
	}
	for _, test := range b.tests {
		r, err := b.runBatches(ctx, test, request)
		if err == nil && !b.Brief && r.Fault != nil && r.Plan.Part > 0 && r.Fault.Kind != sched.Uncontrolled {
			r, err = b.confirm(ctx, r)
		}
		if err != nil {
			return nil, err
		}
		if results = append(results, r); r.Failed() {
			break
		}
	}
	return results, nil
}

// runBatches shares a large number of schedules among processes, one for each
// core. The first batch with a fault counts, whichever ends first.
func (b *Binary) runBatches(ctx context.Context, test string, request sched.Request) (*Result, error) {
	const size = 5000
	var total *Result
	for batch, left := 0, request.Schedules; left > 0; {
		var group errgroup.Group
		results := make([]*Result, min(runtime.GOMAXPROCS(0), (left+size-1)/size))
		for i := range results {
			next := request
			next.Batch, next.Schedules = batch, min(left, size)
			batch, left = batch+1, left-size
			group.Go(func() (err error) {
				results[i], err = b.run(ctx, test, b.subtests, next)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for _, r := range results {
			exhausted := r.Schedules < min(size, request.Schedules) // it has only one order
			if total != nil {
				r.Schedules += total.Schedules
			}
			if total = r; r.Fault != nil || exhausted {
				return total, nil
			}
		}
	}
	return total, nil
}

// Failed reports whether the program is at fault.
func (r *Result) Failed() bool {
	return r.Fault != nil && r.Fault.Kind != sched.Uncontrolled && r.Fault.Kind != sched.Paused
}

// repeats is how often a fault is given to come again, as timers that are due
// together fire in any order.
const repeats = 8

// confirm repeats a fault in a fresh process, which also gives its steps. One that
// does not come again may be due to the schedules before it, and is no verdict.
func (b *Binary) confirm(ctx context.Context, found *Result) (*Result, error) {
	if kind := found.Fault.Kind; found.NoChoice && (kind == sched.Assertion || kind == sched.Panic) {
		plain := proc.Command{Args: []string{b.file, "-test.run=^" + found.Test + "$" + b.subtests}, Dir: b.Dir, Env: b.Env, Limit: time.Minute}
		if _, _, err := plain.Run(ctx); err == nil {
			found.Fault = &sched.Fault{Kind: sched.Uncontrolled, Text: "It has only one order, and passes by itself but not under the explorer. Does it need the real time or date?"}
			return found, nil
		}
	}
	for range repeats {
		r, err := b.Replay(ctx, Token{found.Test, b.subtests, found.Plan}, false)
		if err != nil {
			return nil, err
		}
		if r.Failed() {
			r.Schedules = found.Schedules
			return r, nil
		}
	}
	found.Fault = &sched.Fault{Kind: sched.Uncontrolled, Text: "It failed once, but not when that schedule was repeated. So it depends on " +
		"something besides the order, such as state that one run leaves for the next. The failure was: " + found.Fault.Text}
	return found, nil
}

// Replay runs one schedule, and reports its steps. With pause, it stops where the token's choices do.
func (b *Binary) Replay(ctx context.Context, token Token, pause bool) (*Result, error) {
	r, err := b.run(ctx, token.Test, token.Subtests, sched.Request{Plan: &token.Plan, Pause: pause})
	if err == nil && r.Plan.Part > 0 {
		r.Token = Token{token.Test, token.Subtests, r.Plan}.String()
	}
	return r, err
}

// Inspect repeats a failing schedule, and reports where the goroutines stood before each step.
func (b *Binary) Inspect(ctx context.Context, failed *Result) (*Result, error) {
	token, err := b.ParseToken(failed.Token)
	if err != nil {
		return nil, err
	}
	for range repeats {
		r, err := b.run(ctx, token.Test, token.Subtests, sched.Request{Plan: &token.Plan, States: true})
		if err != nil || r.Failed() {
			return r, err
		}
	}
	return nil, errors.New("the schedule did not fail when it was repeated")
}

// Start returns the token of the first test's plainest schedule.
func (p *Program) Start() Token { return Token{p.tests[0], p.subtests, sched.Plan{Part: -1}} }

// run starts a process for one test.
func (b *Binary) run(ctx context.Context, test, subtests string, request sched.Request) (*Result, error) {
	request.Timeless = slices.ContainsFunc(b.code.Tests, func(t rewrite.Test) bool { return t.Name == test && t.Timeless })
	file := fmt.Sprint(b.file, request.Batch, ".json")
	if err := writeJSON(file, request); err != nil {
		return nil, err
	}
	dir := b.Dir
	if b.Confined {
		dir = b.scratch
	}
	output, _, exit := proc.Command{
		Args: []string{b.file, "-test.run=^" + test + "$" + subtests, "-test.parallel=100000", fmt.Sprint("-test.v=", request.Plan != nil)},
		Dir:  dir,
		Env: append([]string{sched.RequestVariable + "=" + file, "GOMAXPROCS=1", "GOGC=400", "GODEBUG=asynctimerchan=0", "GOTRACEBACK=single",
			"GORACE=halt_on_error=1 atexit_sleep_ms=0", "TMPDIR=" + b.scratch}, b.Env...),
		Memory: b.Memory,
		CPU:    b.CPU,
	}.Run(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if errors.Is(exit, proc.ErrMemory) || errors.Is(exit, proc.ErrCPU) {
		return nil, exit
	}
	r := &Result{Test: test, Output: output}
	if text, err := os.ReadFile(file + sched.ReportSuffix); err == nil {
		if err := errors.Join(json.Unmarshal(text, &r.Report), os.Remove(file+sched.ReportSuffix)); err != nil {
			return nil, err
		}
	}
	if r.Fault != nil && exit != nil {
		r.Output += exit.Error() // which holds its standard error
	}
	// A test that panics outside a schedule has only said that it failed.
	if r.Fault == nil || r.Plan.Part == 0 && r.Fault.Kind == sched.Assertion {
		r.Fault = cmp.Or(unreported(r, exit), r.Fault)
	}
	return r, nil
}
