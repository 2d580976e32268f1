// The exercises program lists the course's exercises, checks them, and helps
// with them. README.md says how.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"example.com/spiderlab/internal/cli"
)

const about = `go run ./exercises [command] [NAME]

  list      show how far you are; list CHAPTER and list all say more
  check     check one, and say what went wrong
  watch     check it whenever you save, and move on when it passes
  hint      give one more hint
  solution  show the solution, and why it works
  reset     bring back the starter, and keep your version beside it

NAME is an exercise's number or name. Without one, check, watch and hint take
the next that has not passed. check and watch also take a lesson's folder.

For instructors, with the exercises that they name or else all:

  handout DIR [NAME...]  write a copy of the course that holds no solution
  mark DIR [NAME...]     mark a folder or a ZIP for each student, and print CSV
  prove [NAME...]        show that starters fail and solutions pass`

// A usageError is a mistake on the command line.
type usageError struct{ error }

// errNotPassed ends a check whose verdict has been printed.
var errNotPassed = errors.New("not passed")

func main() {
	asJSON := flag.Bool("json", false, "print the list as JSON")
	c := &course{out: os.Stdout, notes: os.Stderr, limit: 30 * time.Second}
	flag.StringVar(&c.private, "private", "", "for handout, mark and prove: add your own exercises, from `DIR`")
	flag.StringVar(&c.feedback, "feedback", "", "for mark: write each student's full feedback to a file in `DIR`")
	cli.Duration(&c.limit, "limit", time.Second, time.Hour, "stop an exercise after this much processor `TIME`")
	args := cli.ParseMixed(about)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := run(ctx, c, args, *asJSON)
	switch _, usage := errors.AsType[usageError](err); {
	case ctx.Err() != nil:
		os.Exit(130)
	case usage:
		cli.Refuse(err)
	case errors.Is(err, errNotPassed):
		os.Exit(1)
	case err != nil:
		fmt.Fprintln(os.Stderr, "exercises:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, c *course, args []string, asJSON bool) error {
	command, name := "list", ""
	if len(args) > 0 {
		command = args[0]
	}
	if len(args) > 1 {
		name = args[1]
	}
	forClass := command == "handout" || command == "mark" || command == "prove"
	switch {
	case asJSON && command != "list":
		return usageError{errors.New("-json goes only with the list")}
	case c.feedback != "" && command != "mark":
		return usageError{errors.New("-feedback goes only with mark")}
	case c.private != "" && !forClass:
		return usageError{errors.New("-private goes with handout, mark and prove; to try an exercise as a student, hand it out")}
	case command == "prove":
		return c.prove(ctx, args[1:])
	case forClass && name == "":
		return usageError{fmt.Errorf("%s needs a folder", command)}
	case command == "handout":
		return c.handout(name, args[2:])
	case command == "mark":
		return c.mark(ctx, name, args[2:])
	}
	do, known := map[string]func(context.Context, string) error{
		"list":     func(ctx context.Context, chapter string) error { return c.list(ctx, chapter, asJSON) },
		"check":    c.check,
		"watch":    c.watch,
		"hint":     c.hint,
		"solution": c.solution,
		"reset":    c.reset,
	}[command]
	switch {
	case !known && isExercise(command):
		return usageError{fmt.Errorf("say what to do with it, as in: check %s", command)}
	case !known:
		return usageError{fmt.Errorf("there is no command %q: choose from list, check, watch, hint, solution, reset, handout, mark and prove", command)}
	case len(args) > 2:
		return usageError{fmt.Errorf("too many names for %s", command)}
	case name == "" && (command == "solution" || command == "reset"):
		return usageError{fmt.Errorf("%s needs an exercise's number or name", command)}
	}
	return do(ctx, name)
}

func isExercise(name string) bool {
	_, err := find(exercises, name)
	return err == nil
}
