package main

// This file serves the exercises in which the student writes the test.

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"example.com/spiderlab/internal/cli"
)

// A wrongProgram is the supplied one with a fault put in.
type wrongProgram struct {
	fault string
	diff  string // runs of lines, marked with - and +, with a line of ... between them
}

// apply returns the files with the fault in them.
func (w wrongProgram) apply(files map[string]string) (map[string]string, error) {
	files = maps.Clone(files)
	for hunk := range strings.SplitSeq(strings.ReplaceAll(w.diff, "\n...\n", "\n\x00"), "\x00") {
		before, after, found := "\n"+side(hunk, "-", "+"), "\n"+side(hunk, "+", "-"), 0
		for name, text := range files {
			found += strings.Count(text, before)
			files[name] = strings.Replace(text, before, after, 1)
		}
		if found != 1 {
			return nil, fmt.Errorf("wrong: %s: these lines must be in the right program once, and are there %d times:%s", w.fault, found, before)
		}
	}
	return files, nil
}

// catches judges a test that passes on the right program, by the wrong ones.
func (c *course) catches(ctx context.Context, t target, files map[string]string) (verdict, error) {
	var missed string
	for _, w := range t.wrong {
		wrong, _ := w.apply(t.supplied) // it was tried when the exercise was read
		files := maps.Clone(files)
		maps.Copy(files, wrong)
		v, err := c.run(ctx, t, files)
		if err != nil {
			return verdict{}, err
		}
		if v.state != failed {
			missed += cli.Wrap(w.fault, "  - ", "    ")
		}
	}
	if missed != "" {
		return verdict{failed, "Your test passes on a wrong program:\n" + missed + "What would a caller see go wrong, and does your test look at that?\n"}, nil
	}
	return verdict{passed, "Your test catches " + cli.Plural(len(t.wrong), "wrong program") + ", and misses none.\n"}, nil
}
