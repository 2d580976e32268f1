// The explore program runs a package's tests under a scheduler of its own, in
// many orders, and explains the one that breaks. docs/explore.md says how.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"example.com/spiderlab/explore/explain"
	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/explore/rewrite"
	"example.com/spiderlab/internal/cli"
)

const about = `go run ./explore [flags] FOLDER

Runs a lesson, an exercise, or any package that has tests, in many orders of its
goroutines, and shows the order that breaks it. The exit status is 0 for no
fault, 1 for a fault, and 2 for code that does not build or cannot be explored.`

// A command is what the command line asks for.
type command struct {
	folder, run, tags, replay, html string
	schedules                       int
	step, race, json, whole         bool

	in  io.Reader
	out io.Writer
}

// errFault ends a command that has shown a fault.
var errFault = errors.New("fault")

func main() {
	c := command{in: os.Stdin, out: os.Stdout}
	cli.Count(&c.schedules, "schedules", 1, 1_000_000_000, "try `N` schedules of each test (default 4000, or what fits in 5s)")
	flag.StringVar(&c.run, "run", "", "explore only the tests that match `PATTERN`, as for go test")
	flag.StringVar(&c.tags, "tags", "", "build with these `TAGS`, as for go test")
	flag.StringVar(&c.replay, "replay", "", "repeat the one schedule that `TOKEN` names")
	flag.BoolVar(&c.step, "step", false, "be the scheduler: choose who goes next, step by step")
	flag.BoolVar(&c.race, "race", false, "look for data races too, in fewer schedules")
	flag.BoolVar(&c.whole, "v", false, "show every step of a failing schedule")
	flag.BoolVar(&c.json, "json", false, "print the result as JSON")
	flag.StringVar(&c.html, "html", "", "also write a web page that steps through the failing schedule to this `file`")
	switch args := cli.ParseMixed(about); {
	case len(args) != 1:
		cli.Refuse(errors.New("name one folder, as in: go run ./explore ./04_task_queue"))
	case c.step && (c.json || c.html != ""):
		cli.Refuse(errors.New("-step does not go with -json or -html"))
	case c.schedules > 0 && (c.step || c.replay != ""):
		cli.Refuse(errors.New("-schedules does not go with -step or -replay, which run one"))
	default:
		c.folder = args[0]
	}

	if c.tags != "" {
		_ = os.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -tags="+strings.Join(strings.Fields(c.tags), ",")) // the name is valid
	}
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := c.do(ctx)
	if ctx.Err() != nil {
		os.Exit(130)
	}
	if exitStatus(err) == 2 {
		fmt.Fprintln(os.Stderr, strings.TrimSpace(err.Error()))
	}
	os.Exit(exitStatus(err))
}

func exitStatus(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFault):
		return 1
	}
	return 2
}

func (c command) do(ctx context.Context) error {
	if strings.HasSuffix(c.folder, ".go") {
		c.folder = filepath.Dir(c.folder)
	}
	if strings.HasSuffix(c.folder, "...") {
		return errors.New("name one package's folder: the packages that it imports are explored with it")
	}
	p, err := program.Load(ctx, c.folder, nil, c.run)
	if output, ok := errors.AsType[rewrite.BuildError](err); ok {
		return fmt.Errorf("%s does not build.\n%s", c.folder, cmp.Or(explain.Complaints(c.folder, nil, string(output)), string(output)))
	} else if err != nil {
		return fmt.Errorf("cannot explore %s: %w", c.folder, err)
	}
	defer p.Close()

	token := p.Start()
	if c.replay != "" {
		if token, err = p.ParseToken(c.replay); err != nil {
			return err
		}
	}
	binary, err := p.Build(ctx, c.race && !c.step && c.replay == "")
	if err != nil {
		return fmt.Errorf("cannot explore %s: %w", c.folder, err)
	}
	if c.step {
		return c.play(ctx, binary, token)
	}
	results := make([]*program.Result, 1)
	if c.replay != "" {
		results[0], err = binary.Replay(ctx, token, false)
	} else {
		results, err = binary.Explore(ctx, c.schedules)
	}
	if err != nil {
		return err
	}
	verdict := c.report(p, results)
	if c.html != "" {
		if err := c.writePage(ctx, binary, results[len(results)-1]); err != nil {
			return fmt.Errorf("-html: %w", err)
		}
	}
	return verdict
}
