// Package explain says what the explorer found, in the student's own lines.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/cli"
)

// A Story is one result of one program.
type Story struct {
	*program.Program
	*program.Result
}

const whoCloses = "Who closed it, and how did they know that every sender had finished?"

// questions lead from a fault to its cause: by the runtime's words, or by its kind.
var questions = []struct{ words, question string }{
	{"send on closed channel", whoCloses},
	{"close of closed channel", "Which one goroutine should close it, and can that line run twice?"},
	{"close of nil channel", "Where is that channel made?"},
	{"negative WaitGroup counter", "Is there one Add for each Done? WaitGroup.Go does both."},
	{"released more than held", "Is there exactly one Release for each slot that was taken?"},
	{"nlock of unlocked", "Is there a path with two Unlocks, perhaps one of them deferred?"},
	{"It spins", "Does a loop check again and again, where it should block until there is news?"},
	{"kind " + string(sched.Endless), "Does a loop poll for something that will not happen?"},
	{"kind " + string(sched.Deadlock), "Who is meant to wake each of them, and where is that one now?"},
	{"kind " + string(sched.Leak), "Who should have waited for them, received from them, or told them to end?"},
	{"kind " + string(sched.Early), "When main returns, the program ends and they end with it. What should it wait for, and is each counted before it starts?"},
	{"kind " + string(sched.Idle), "Has a worker quit, missed a signal, or been kept behind a lock? (A model that waits on purpose promises lesson.Capped.)"},
}

// Headline says what went wrong, without the schedule.
func (s Story) Headline() string {
	switch s.Fault.Kind {
	case sched.DataRace:
		return s.race()
	case sched.Assertion:
		return s.Test + " failed:\n" + s.failure()
	}
	var text strings.Builder
	if !strings.Contains(s.Fault.Text, "\n") {
		text.WriteString(s.Test + ":\n")
	}
	for line := range strings.Lines(s.Fault.Text) {
		if strings.HasPrefix(line, " ") { // a table, as it is
			text.WriteString(cut(line, cli.Width) + "\n")
		} else {
			text.WriteString(cli.Wrap(line, "", ""))
		}
	}
	if place := s.culprit(); place.Line > 0 {
		text.WriteString(Quote(place, ""))
	}
	return text.String()
}

// Explain explains the fault. Unless whole is set, it shows only the steps that matter.
func (s Story) Explain(whole bool) string {
	parts, end := []string{s.Headline()}, s.Everyone()
	forced := 0
	for _, step := range s.Steps {
		if step.Interrupted > 0 {
			forced++
		}
	}
	unusual := slices.ContainsFunc(s.Steps, func(step sched.Step) bool { return !step.Usual })
	// A long run in the usual order shows nothing, unless its last steps are the fault.
	sudden := s.Fault.Kind == sched.Panic || s.Fault.Kind == sched.Assertion
	if len(s.Steps) > 0 && (whole || unusual || len(s.Steps) < 150 || sudden && len(s.Steps) < sched.MaxShown) {
		intro := "Here is how:\n"
		if forced > 0 {
			intro = "Here is how, with " + cli.Plural(forced, "switch") + " at a bad moment:\n"
		}
		budget := max(13, 18-strings.Count(parts[0]+end, "\n"))
		if whole {
			budget = 2 * len(s.Steps)
		}
		parts = append(parts, intro+s.Columns(budget))
	}
	if s.Shrunk > 0 {
		end += Quote(s.Place(s.Shrunk), "its buffer was cut to 1 here") +
			"A large buffer only postpones the fault: some site is larger still.\n"
	} else {
		end += s.Question()
	}
	return strings.Join(slices.DeleteFunc(append(parts, end, s.printed()), func(part string) bool { return part == "" }), "\n")
}

// Question leads from the fault to its cause, or is empty.
func (s Story) Question() string {
	for _, known := range questions {
		if strings.Contains(s.Fault.Text+" kind "+string(s.Fault.Kind), known.words) {
			return cli.Wrap(known.question, "", "")
		}
	}
	return ""
}

// Everyone says where the goroutines stand, for the faults that are about that.
func (s Story) Everyone() string {
	if !slices.Contains([]sched.Kind{sched.Deadlock, sched.Leak, sched.Endless, sched.Idle, sched.Early}, s.Fault.Kind) {
		return ""
	}
	type group struct {
		place Place
		doing string
	}
	var order []group
	numbers := map[group][]string{}
	for _, g := range s.Goroutines {
		key := group{s.Place(g.Site), s.Doing(g)}
		if key.place.startsSubtest() && !g.Ready && len(s.Goroutines) > 1 {
			continue
		}
		if numbers[key] == nil {
			order = append(order, key)
		}
		numbers[key] = append(numbers[key], strconv.Itoa(g.Number))
	}
	var text strings.Builder
	for _, key := range order[:min(len(order), 8)] {
		who := "goroutine " + numbers[key][0] + " is "
		if n := len(numbers[key]); n > 3 {
			who = cli.Plural(n, "goroutine") + " are "
		} else if n > 1 {
			who = "goroutines " + strings.Join(numbers[key], ", ") + " are "
		}
		text.WriteString(Quote(key.place, who+key.doing))
	}
	return text.String()
}

// Doing says what a goroutine waits for.
func (s Story) Doing(g sched.Goroutine) string {
	switch {
	case g.Busy:
		return "going round"
	case g.Ready:
		return "about to run"
	}
	return cmp.Or(g.WaitsFor, s.Sites[g.Site].Waits, "waiting in a call")
}

// HowToWatch returns the line that steps through a schedule. It is never broken, so that it can be pasted.
func HowToWatch(command, token, folder string) string {
	if strings.ContainsAny(folder, " ()&;") {
		folder = `"` + folder + `"`
	}
	line := fmt.Sprintf("%s -replay %s -step %s\n", command, token, folder)
	if len("Watch it: "+line) > cli.Width {
		return "Watch it:\n" + line
	}
	return "Watch it: " + line
}
