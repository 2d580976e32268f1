package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/spiderlab/explore/explain"
	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/explore/rewrite"
	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/internal/proc"
)

const maxMemory = 1 << 30 // for a process that runs an exercise

// A verdict is what came of a check, and the explanation.
type verdict struct {
	state   state
	message string
}

func (c *course) outOfTime() verdict {
	return verdict{failed, fmt.Sprintf("It was stopped at the time limit (-limit %v). Does a loop or a wait never end?\n", c.limit)}
}

// judge checks t afresh. The error is for a check that could not be made.
func (c *course) judge(ctx context.Context, t target) (verdict, error) {
	slow := time.AfterFunc(8*time.Second, func() { c.notef("Still checking %s. The first build takes longest.", filepath.Base(t.folder)) })
	defer slow.Stop()
	if t.exercise == nil {
		return c.attempt(ctx, t, nil)
	}
	source, err := c.source(t.exercise)
	if err != nil {
		return verdict{}, err
	}
	key, err := c.verdictKey(ctx, t.exercise, source)
	if err != nil {
		return verdict{}, err
	}
	files := t.files(source)
	// The student may have added a test, which the explore command must find too.
	if onDisk, _ := os.ReadFile(filepath.Join(t.folder, testName)); t.kind == "test" && unix(onDisk) != files[testName] {
		if err := os.WriteFile(filepath.Join(t.folder, testName), []byte(files[testName]), 0o666); err != nil {
			return verdict{}, err
		}
	}
	v, err := c.attempt(ctx, t, files)
	if err == nil && v != c.outOfTime() { // which the machine may be to blame for
		remember(key, string(v.state))
	}
	return v, err
}

// try judges source as an answer to e, which need have no folder. Go is shown
// the files as if they lay in a folder that every copy of the course has.
func (c *course) try(ctx context.Context, e *exercise, source string) (verdict, error) {
	t := target{e, filepath.Join(c.root, "exercises", "answers")}
	return c.attempt(ctx, t, t.files(source))
}

// files returns what an exercise is built from: source and what comes with it, and
// nothing else that lies in its folder.
func (t target) files(source string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(t.folder) // if that fails, so will the build
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") {
			files[entry.Name()] = ""
		}
	}
	maps.Copy(files, t.folderWith(source))
	return files
}

// attempt judges t, with files in place of its folder's.
func (c *course) attempt(ctx context.Context, t target, files map[string]string) (v verdict, err error) {
	if strings.HasPrefix(t.folder, c.root) {
		// The course is a module by itself, whatever workspace it lies in.
		if err := os.Setenv("GOWORK", "off"); err != nil {
			return verdict{}, err
		}
	}
	if t.exercise == nil {
		return c.run(ctx, t, files)
	}
	if v, broken := breaksRules(t, files); broken {
		return v, nil
	}
	ctx, cancel := withLimit(ctx, 20*c.limit) // for the builds too, of which the first are slow
	defer cancel()
	if t.kind == "test" {
		v, err = c.runTest(ctx, t, files)
	} else {
		v, err = c.run(ctx, t, files)
	}
	switch {
	case errors.Is(err, proc.ErrCPU), errors.Is(err, context.DeadlineExceeded):
		return c.outOfTime(), nil
	case errors.Is(err, proc.ErrMemory):
		return verdict{failed, fmt.Sprintf("It was stopped at %d GB of memory. Does something grow without end?\n", maxMemory>>30)}, nil
	}
	return v, err
}

// run builds files and explores their tests.
func (c *course) run(ctx context.Context, t target, files map[string]string) (verdict, error) {
	p, err := program.Load(ctx, t.folder, files, "")
	if output, ok := errors.AsType[rewrite.BuildError](err); ok {
		return compileVerdict(t, files, string(output))
	} else if errors.Is(err, rewrite.ErrNoTests) {
		return verdict{unchecked, "It has no test. Copy main_test.go from the lesson that is most like it.\n"}, nil
	} else if err != nil {
		return verdict{}, err
	}
	defer p.Close()

	// The three may run at once, but what they say is taken in a fixed order.
	var v verdict
	var raced []*program.Result
	var vet, note string
	work, ctx := c.group(ctx)
	work.Go(func() error {
		plain, err := c.explore(ctx, t, p, false)
		if v = c.verdictOn(t, p, plain); err == nil && (!c.marking || v.state != passed) {
			vet = explain.Complaints(t.folder, files, p.Vet(ctx))
		}
		return err
	})
	work.Go(func() (err error) {
		if c.marking && v.state == failed {
			return nil
		}
		raced, err = c.explore(ctx, t, p, true)
		note, err = c.excuseNoRace(err)
		return err
	})
	if err := work.Wait(); err != nil {
		return verdict{}, err
	}

	if race := c.verdictOn(t, p, raced); v.state == passed && race.state != passed {
		v = race
	} else if race.state == failed && raced[len(raced)-1].Fault.Kind == sched.DataRace {
		v.state, v.message = failed, paragraphs(v.message, race.message)
	}
	if vet != "" {
		vet = "go vet says:\n" + vet
	}
	v.message = paragraphs(v.message, vet, note)
	return v, nil
}

// group returns a group for the parts of a check. Marking has a file for each
// core, so there they take turns, and a failure can spare the rest.
func (c *course) group(ctx context.Context) (*errgroup.Group, context.Context) {
	work, ctx := errgroup.WithContext(ctx)
	if c.marking {
		work.SetLimit(1)
	}
	return work, ctx
}

// excuseNoRace turns the lack of a race detector into a note. Marks would be wrong without one.
func (c *course) excuseNoRace(err error) (note string, _ error) {
	if errors.Is(err, program.ErrNoRace) && !c.marking {
		return cli.Wrap("Data races were not looked for: "+err.Error()+".", "", ""), nil
	}
	return "", err
}

func (c *course) explore(ctx context.Context, t target, p *program.Program, race bool) ([]*program.Result, error) {
	binary, err := p.Build(ctx, race)
	if err != nil {
		return nil, err
	}
	if t.exercise == nil {
		return binary.Explore(ctx, program.Fixed)
	}
	return c.exploreConfined(ctx, binary)
}

// exploreConfined explores an exercise in a scratch folder, within the limits.
func (c *course) exploreConfined(ctx context.Context, binary *program.Binary) ([]*program.Result, error) {
	// Processor time is the same on a busy machine. The clock is for what only waits.
	ctx, cancel := withLimit(ctx, 6*c.limit)
	defer cancel()
	binary.Confined, binary.Memory, binary.CPU = true, maxMemory, c.limit
	return binary.Explore(ctx, program.Fixed)
}

func withLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, cmp.Or(limit, math.MaxInt64))
}

// verdictOn sums up the results of p's tests.
func (c *course) verdictOn(t target, p *program.Program, results []*program.Result) verdict {
	v, schedules := verdict{state: passed}, 0
	for _, result := range results {
		story := explain.Story{Program: p, Result: result}
		switch schedules += result.Schedules; {
		case result.Failed() && result.Token != "":
			if t.exercise != nil {
				t.folder = c.folder(t.exercise) // where the student has it
			}
			return verdict{failed, paragraphs(story.Explain(false), explain.HowToWatch("go run ./explore", result.Token, "./"+c.short(t.folder)))}
		case result.Failed():
			return verdict{failed, story.Explain(false)}
		case result.Fault != nil && t.exercise != nil && t.kind != "test" && strings.Contains(result.Fault.Text, "million steps"):
			// The input is the check's own, and small enough for the solution.
			result.Fault.Text = "It never ends, or takes millions of steps."
			return verdict{failed, story.Headline()}
		case result.Fault != nil:
			v = verdict{unchecked, story.Headline()}
		}
	}
	if v.state == passed {
		v.message = "No fault found in " + cli.Plural(schedules, "schedule") + ".\n"
	}
	return v
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
