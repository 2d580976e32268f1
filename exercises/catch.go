package main

// This file judges an exercise in which the student writes the test.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/explore/rewrite"
	"example.com/spiderlab/internal/cli"
)

// errNotOnRight says that a student's test does not pass on the right program.
var errNotOnRight = errors.New("the test fails on the right program")

// runTest judges a student's test: it must pass on the right program, and fail on each wrong one.
func (c *course) runTest(ctx context.Context, t target, files map[string]string) (verdict, error) {
	missed, note, err := c.missed(ctx, t, files)
	if _, unbuilt := errors.AsType[rewrite.BuildError](err); unbuilt || errors.Is(err, errNotOnRight) {
		// The story is told of the program as the student sees it.
		if v, err := c.run(ctx, t, files); err != nil || v.state != passed {
			return verdict{v.state, "Your test must pass on the right program.\n" + v.message}, err
		} else if !unbuilt {
			return verdict{failed, "Your test must pass on the right program, and in a rare order it does not.\n"}, nil
		}
		return verdict{}, fmt.Errorf("it does not build with the wrong programs:\n%w", err)
	}
	if len(missed) == 0 {
		return verdict{passed, paragraphs("Your test passes on the right program, and catches "+cli.Plural(len(t.wrong), "wrong one")+".\n", note)}, err
	}
	var faults strings.Builder
	for _, n := range missed {
		faults.WriteString(cli.Wrap(t.wrong[n-1].fault, "  - ", "    "))
	}
	return verdict{failed, paragraphs("Your test passes on a wrong program:\n"+faults.String(),
		"What would a caller see go wrong, and does your test look at that?\n", note)}, err
}

// missed returns the numbers of the wrong programs on which a test passes.
func (c *course) missed(ctx context.Context, t target, files map[string]string) (missed []int, note string, err error) {
	all, _ := t.allPrograms() // it was tried when the exercise was read
	files = maps.Clone(files)
	maps.Copy(files, all)
	p, err := program.Load(ctx, t.folder, files, "")
	if err != nil {
		return nil, "", err
	}
	defer p.Close()

	for n := range t.wrong {
		missed = append(missed, n+1)
	}
	var raced *program.Binary
	work, both := c.group(ctx)
	work.Go(func() error {
		plain, err := c.buildOnRight(both, p, false)
		if err == nil {
			missed, err = c.survivors(both, plain, missed)
		}
		return err
	})
	work.Go(func() (err error) {
		raced, err = c.buildOnRight(both, p, true)
		note, err = c.excuseNoRace(err)
		return err
	})
	if err = work.Wait(); err == nil && raced != nil {
		missed, err = c.survivors(ctx, raced, missed)
	}
	return missed, note, err
}

// buildOnRight builds p, and sees its test pass on the right program.
func (c *course) buildOnRight(ctx context.Context, p *program.Program, race bool) (*program.Binary, error) {
	binary, err := p.Build(ctx, race)
	if err != nil {
		return nil, err
	}
	result, err := c.exploreProgram(ctx, binary, 0)
	if err == nil && result.Fault != nil {
		err = errNotOnRight
	}
	return binary, err
}

// survivors returns those of the numbered programs on which the test does not fail.
func (c *course) survivors(ctx context.Context, binary *program.Binary, numbers []int) (left []int, err error) {
	for _, n := range numbers {
		result, err := c.exploreProgram(ctx, binary, n)
		if err != nil {
			return nil, err
		}
		if !result.Failed() {
			left = append(left, n)
		}
	}
	return left, nil
}

func (c *course) exploreProgram(ctx context.Context, binary *program.Binary, n int) (*program.Result, error) {
	binary.Env, binary.Brief = []string{fmt.Sprint(wrongVariable, "=", n)}, true
	results, err := c.exploreConfined(ctx, binary)
	if err != nil {
		return nil, err
	}
	return results[len(results)-1], nil
}
