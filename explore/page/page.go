// Package page writes a failing schedule as a web page that steps through it.
package page

import (
	_ "embed"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/spiderlab/explore/explain"
	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/internal/onepage"
)

var (
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// A schedule is what the script reads.
type schedule struct {
	Title  string              `json:"title"`
	Fault  []string            `json:"fault"` // paragraphs
	Files  map[string][]string `json:"files"`
	Frames []frame             `json:"frames"`
	States []state             `json:"states"` // each once, as few change from frame to frame

	story   explain.Story
	indexOf map[sched.Goroutine]int // into States
}

// A frame is the program after a step. The first is before any.
type frame struct {
	Who    int           `json:"who"` // the goroutine that took the step, or 0
	Place  explain.Place `json:"place"`
	Event  string        `json:"event"` // what happened, if no goroutine ran
	Notes  []string      `json:"notes"`
	Mark   string        `json:"mark"` // why this frame matters, if it does
	States []int         `json:"states"`
}

// A state is where a goroutine stands.
type state struct {
	Number  int           `json:"number"`
	Place   explain.Place `json:"place"`
	Doing   string        `json:"doing"`
	Waiting bool          `json:"waiting"`
}

// lineBreak is one that only wraps a paragraph for the terminal.
var lineBreak = regexp.MustCompile(`\n(\S)`)

// Write writes the page of a story whose steps have their Before filled in.
func Write(w io.Writer, story explain.Story) error {
	headline := lineBreak.ReplaceAllString(strings.TrimSpace(story.Headline()), " $1")
	s := &schedule{
		Title: strings.Join(strings.Fields(headline), " "),
		Fault: []string{headline},
		Files: map[string][]string{}, Frames: []frame{{}},
		story: story, indexOf: map[sched.Goroutine]int{},
	}
	if story.Shrunk > 0 {
		s.Frames[0].Mark = fmt.Sprintf("The large buffer at %v is cut to 1.", story.Place(story.Shrunk))
		s.Fault = append(s.Fault, s.Frames[0].Mark)
	}
	if question := story.Question(); question != "" && story.Shrunk == 0 {
		s.Fault = append(s.Fault, strings.Join(strings.Fields(question), " "))
	}
	for i, step := range story.Steps {
		if step.Who != sched.Clock || i < len(story.Steps)-1 { // a last wait only confirms the fault
			s.addStep(step)
		}
	}

	last := &s.Frames[len(s.Frames)-1]
	last.Mark, last.States = "Here it has gone wrong.", s.states(story.Goroutines)
	if n := len(story.Steps); n == sched.MaxShown {
		last.Mark = "The steps after the first " + cli.Number(n) + " are left out. This is how it ends."
	} else if n > 0 && (story.Fault.Kind == sched.Panic || story.Fault.Kind == sched.Assertion) {
		// The failure came within the step, while the others stood where they were.
		step := story.Steps[n-1]
		others := slices.DeleteFunc(step.Before, func(g sched.Goroutine) bool { return g.Number == step.Who })
		last.Notes, last.States = step.Notes, s.states(others)
	}
	return onepage.Write(w, style, script, s)
}

// addStep completes the frame before a step, and begins the one after it.
func (s *schedule) addStep(step sched.Step) {
	before := &s.Frames[len(s.Frames)-1]
	before.States = s.states(step.Before)
	if step.Interrupted > 0 {
		before.Mark = fmt.Sprintf("Goroutine %d goes next, at a bad moment.", step.Who)
	}
	after := frame{Event: explain.Event(step.Who), Notes: step.Notes}
	if step.Who > 0 {
		after.Who, after.Place = step.Who, s.show(s.story.Place(step.Site))
	} else if step.Forced {
		after.Mark = "This comes at a bad moment."
	}
	if step.Ends {
		after.Notes = append(after.Notes, "it ends")
	} else if step.Blocks {
		after.Notes = append(after.Notes, "it waits")
	}
	s.Frames = append(s.Frames, after)
}

func (s *schedule) states(goroutines []sched.Goroutine) (indexes []int) {
	for _, g := range goroutines {
		if _, known := s.indexOf[g]; !known {
			s.indexOf[g] = len(s.States)
			s.States = append(s.States, state{g.Number, s.show(s.story.Place(g.Site)), s.story.Doing(g), !g.Ready})
		}
		indexes = append(indexes, s.indexOf[g])
	}
	return indexes
}

// show adds a place's file to the page, and returns the place.
func (s *schedule) show(place explain.Place) explain.Place {
	if place.Line > 0 {
		s.Files[place.File] = s.story.Source(filepath.Join(s.story.Dir, place.File))
	}
	return place
}
