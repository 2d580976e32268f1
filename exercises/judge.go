package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/spiderlab/explore/explain"
	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/explore/rewrite"
	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/cli"
)

// A verdict is what came of a check, and the explanation.
type verdict struct {
	state   state
	message string
}

// judge checks t afresh. The error is for a check that could not be made.
func (c *course) judge(ctx context.Context, t target) (verdict, error) {
	slow := time.AfterFunc(8*time.Second, func() {
		fmt.Fprintf(os.Stderr, "Building %s. Only the first build is slow.\n", filepath.Base(t.folder))
	})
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
	v, err := c.attempt(ctx, t, t.files(source))
	if err == nil {
		remember(key, string(v.state))
	}
	return v, err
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
func (c *course) attempt(ctx context.Context, t target, files map[string]string) (verdict, error) {
	v, err := c.run(ctx, t, files)
	if err != nil || v.state != passed || t.exercise == nil || t.wrong == nil {
		return v, err
	}
	caught, err := c.catches(ctx, t, files)
	return verdict{caught.state, paragraphs("On the right program: "+v.message, caught.message)}, err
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

	// The three run at once, but what they say is taken in a fixed order.
	var plain, raced []*program.Result
	var vet, note string
	work, ctx := errgroup.WithContext(ctx)
	work.Go(func() (err error) {
		plain, err = explore(ctx, p, false)
		vet = explain.Complaints(t.folder, files, p.Vet(ctx))
		return err
	})
	work.Go(func() (err error) {
		if raced, err = explore(ctx, p, true); errors.Is(err, program.ErrNoRace) {
			note, err = cli.Wrap("Data races were not looked for: "+err.Error()+".", "", ""), nil
		}
		return err
	})
	if err := work.Wait(); err != nil {
		return verdict{}, err
	}

	v := c.verdictOn(p, plain)
	if race := c.verdictOn(p, raced); v.state == passed && race.state != passed {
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

func explore(ctx context.Context, p *program.Program, race bool) ([]*program.Result, error) {
	binary, err := p.Build(ctx, race)
	if err != nil {
		return nil, err
	}
	return binary.Explore(ctx, program.Fixed)
}

// verdictOn sums up the results of p's tests.
func (c *course) verdictOn(p *program.Program, results []*program.Result) verdict {
	v, schedules := verdict{state: passed}, 0
	for _, result := range results {
		story := explain.Story{Program: p, Result: result}
		switch schedules += result.Schedules; {
		case result.Failed() && result.Token != "":
			return verdict{failed, paragraphs(story.Explain(false), explain.HowToWatch("go run ./explore", result.Token, "./"+c.short(p.Dir)))}
		case result.Failed():
			return verdict{failed, story.Explain(false)}
		case result.Fault != nil:
			v = verdict{unchecked, story.Headline()}
		}
	}
	if v.state == passed {
		v.message = "No fault found in " + cli.Plural(schedules, "schedule") + ".\n"
	}
	return v
}

func paragraphs(parts ...string) (text string) {
	for _, part := range parts {
		if text != "" && part != "" {
			text += "\n"
		}
		text += part
	}
	return text
}

var testComplaintPattern = regexp.MustCompile(`(?m)^.*` + regexp.QuoteMeta(testName) + `:.*(\n\t.*)*`)

// compileVerdict shortens the compiler's complaints to the first few.
func compileVerdict(t target, files map[string]string, output string) (verdict, error) {
	// One about an exercise's test echoes the student's own mistake, unless it is the only one.
	if own := explain.Complaints(t.folder, files, testComplaintPattern.ReplaceAllString(output, "")); own != "" {
		return verdict{failed, "It does not compile.\n" + own}, nil
	}
	if t.exercise == nil || !strings.Contains(output, testName) {
		return verdict{}, errors.New(output)
	}
	if t.subject == "" {
		return verdict{failed, "It does not compile with its check. Keep the starter's names and types.\n" + explain.Complaints(t.folder, files, output)}, nil
	}
	signature := regexp.MustCompile(`(?m)^func ` + t.subject + `\(.*?(?: \{$| \{ )`).FindString(t.starter())
	return verdict{failed, "The check calls this function, so keep its name and its types:\n      " + strings.TrimRight(signature, " {") + "\n"}, nil
}
