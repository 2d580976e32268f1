package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/spiderlab/explore/explain"
	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/cli"
)

// A summary is what -json prints.
type summary struct {
	Schedules int        `json:"schedules"`
	Test      string     `json:"test,omitempty"`
	Kind      sched.Kind `json:"kind,omitempty"`
	Fault     string     `json:"fault,omitempty"`
	Replay    string     `json:"replay,omitempty"`
	Steps     []step     `json:"steps,omitzero"`
	Error     string     `json:"error,omitempty"` // why some tests could not be explored
}

type step struct {
	Goroutine int `json:"goroutine,omitempty"`
	*explain.Place
	Event string   `json:"event,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// report prints the verdict on all the tests.
func (c command) report(p *program.Program, results []*program.Result) error {
	var sum summary
	var text string
	explored := 0
	for _, result := range results {
		story := explain.Story{Program: p, Result: result}
		switch {
		case result.Failed():
			sum.Test, sum.Kind, sum.Replay = result.Test, result.Fault.Kind, result.Token
			sum.Fault, sum.Steps = strings.TrimSpace(story.Headline()), stepsOf(story)
			if text = story.Explain(c.whole); result.Token != "" {
				text += "\n" + c.howToWatch(result.Token)
			}
		case result.Fault != nil:
			sum.Error += "Cannot explore " + story.Headline()
			continue
		}
		if sum.Schedules += result.Schedules; result.Schedules > 0 {
			explored++
		}
	}

	switch {
	case c.json:
		line, err := json.Marshal(sum)
		if err != nil {
			return err
		}
		text = string(cli.PlainJSON(line)) + "\n"
	case sum.Fault != "", explored == 0 && sum.Error != "":
	case c.replay != "":
		text = "No fault in this schedule. If the code has changed, explore it afresh.\n"
	default:
		text = fmt.Sprintf("No fault found in %s of %s.\nOther orders are possible: -schedules tries more.\n",
			cli.Plural(sum.Schedules, "schedule"), cli.Plural(explored, "test"))
	}
	if _, err := fmt.Fprint(c.out, text); err != nil {
		return err
	}
	switch {
	case sum.Fault != "":
		return errFault
	case sum.Error != "":
		return errors.New(sum.Error + "To leave a test out, name the others with -run.")
	}
	return nil
}

func stepsOf(story explain.Story) []step {
	steps := []step{}
	for _, s := range story.Steps {
		next := step{Event: explain.Event(s.Who), Notes: s.Notes}
		if s.Who > 0 {
			next.Goroutine, next.Place = s.Who, new(story.Place(s.Site))
		}
		steps = append(steps, next)
	}
	return steps
}

// howToWatch returns the line that starts this program again, to step through a schedule.
func (c command) howToWatch(token string) string {
	self := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	if strings.Contains(os.Args[0], "go-build") {
		self = "go run ./explore"
	}
	if c.tags != "" {
		self += " -tags " + strings.Join(strings.Fields(c.tags), ",")
	}
	return explain.HowToWatch(self, token, c.folder)
}
