package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/spiderlab/explore/explain"
	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/cli"
)

const stepHelp = `You are the scheduler. Try to break the program. Type, and then press Enter:
  2     goroutine 2 takes a step; 2 2 3 is three steps
  2b    the same, and in a select it takes case b if that is ready
  2!    goroutine 2 runs until it waits
  t     time passes          c  ctx is cancelled
  u     undo                 r  run to the end          q  quit
Enter alone takes the step that is marked with >.
`

// A game is a schedule that the student makes up. Each move runs the program
// again from its start, which is what makes undo possible.
type game struct {
	binary *program.Binary
	token  program.Token
	script []sched.Choice // the schedule that is being replayed, if any
	states []explain.Story
}

// play is the command -step.
func (c command) play(ctx context.Context, binary *program.Binary, token program.Token) error {
	g := &game{binary: binary, token: token}
	if c.replay != "" {
		whole, err := binary.Replay(ctx, token, false)
		if err != nil {
			return err
		}
		g.script = choices(whole.Steps)
	}
	if err := g.advance(ctx, nil, true); err != nil {
		return err
	}
	if first := g.now(); first.Fault != nil && first.Fault.Kind == sched.Uncontrolled {
		return c.report(binary.Program, []*program.Result{first.Result})
	}

	lines := make(chan string)
	go func() { // so that Ctrl-C need not wait for a line
		defer close(lines)
		for scanner := bufio.NewScanner(c.in); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	fmt.Fprint(c.out, stepHelp, g.screen(c))
	for {
		var line string
		var ok bool
		select {
		case line, ok = <-lines:
		case <-ctx.Done():
		}
		if line = strings.ToLower(strings.TrimSpace(line)); !ok || line == "q" || line == "quit" {
			if fmt.Fprintln(c.out); g.now().Failed() {
				return errFault
			}
			return nil
		}
		var complaint string
		for word := range strings.FieldsSeq(cmp.Or(line, ">")) {
			var err error
			if complaint, err = g.move(ctx, word); err != nil {
				return err
			} else if complaint != "" {
				break
			}
		}
		fmt.Fprint(c.out, strings.TrimSuffix(g.screen(c), prompt), complaint, prompt)
	}
}

const prompt = "Who goes? "

func (g *game) now() explain.Story { return g.states[len(g.states)-1] }

func (g *game) over() bool { return g.now().Fault == nil || g.now().Fault.Kind != sched.Paused }

func choices(steps []sched.Step) (list []sched.Choice) {
	for _, step := range steps {
		list = append(list, step.Choice)
	}
	return list
}

// advance runs the program with more choices than it has had so far.
func (g *game) advance(ctx context.Context, more []sched.Choice, pause bool) error {
	token := g.token
	if token.Choices = nil; len(g.states) > 0 {
		token.Choices = choices(g.now().Steps)
	}
	token.Choices = append(token.Choices, more...)
	result, err := g.binary.Replay(ctx, token, pause)
	if err == nil {
		g.states = append(g.states, explain.Story{Program: g.binary.Program, Result: result})
	}
	return err
}

// ahead returns the rest of the replay, unless the student has left it.
func (g *game) ahead() []sched.Choice {
	if done := choices(g.now().Steps); len(done) < len(g.script) && slices.Equal(done, g.script[:len(done)]) {
		return g.script[len(done):]
	}
	return nil
}

// suggestion returns the step that Enter takes.
func (g *game) suggestion() sched.Choice {
	if ahead := g.ahead(); ahead != nil {
		return ahead[0]
	}
	return sched.Choice{Who: g.now().Next}
}

// move does what a word asks, or says why it can't.
func (g *game) move(ctx context.Context, word string) (complaint string, err error) {
	now := g.now()
	choice, times := sched.Choice{}, 1
	switch {
	case word == "u" || word == "undo":
		g.states = g.states[:max(1, len(g.states)-1)]
		return "", nil
	case g.over():
		return "The run is over: u goes back, and q quits.\n", nil
	case word == "r":
		return "", g.advance(ctx, g.ahead(), false)
	case word == ">":
		choice = g.suggestion()
	case word == "c":
		choice.Who = sched.Cancel
	case word == "t" && slices.Contains(now.Others, sched.Clock):
		choice.Who = sched.Clock
	case word == "t":
		choice.Who = sched.HoldUp
	default:
		rest := strings.TrimLeft(word, "0123456789")
		choice.Who, _ = strconv.Atoi(strings.TrimSuffix(word, rest))
		if rest == "!" {
			times = 1000
		} else if len(rest) == 1 && 'a' <= rest[0] && rest[0] <= 'z' {
			choice.Pick = int(rest[0] - 'a')
		} else if rest != "" {
			choice.Who = 0
		}
		if choice.Who == 0 {
			return stepHelp, nil
		}
	}
	if !slices.Contains(now.Others, choice.Who) && !slices.ContainsFunc(now.Goroutines, func(r sched.Goroutine) bool { return r.Number == choice.Who && r.Ready }) {
		return cli.Plain(word) + " cannot go now.\n", nil
	}
	return "", g.advance(ctx, slices.Repeat([]sched.Choice{choice}, times), true)
}

// screen shows the latest steps, and then who could go next.
func (g *game) screen(c command) string {
	now := g.now()
	switch {
	case now.Failed() && now.Token != "":
		return "\nYou broke it.\n" + now.Explain(false) + c.howToWatch(now.Token) + prompt
	case now.Fault == nil:
		return "\nThe run ended with no fault. Go back with u, and try another order.\n" + prompt
	case g.over():
		return "\n" + now.Explain(false) + prompt
	}
	text := "\n" + cli.Wrap(fmt.Sprintf("%s After %s:", cmp.Or(now.Fault.Text, now.Test+"."), cli.Plural(len(now.Steps), "step")), "", "")
	if len(now.Steps) > 0 {
		text += now.Latest(6) + "\n"
	}
	return text + now.Choices(g.suggestion()) + prompt
}
