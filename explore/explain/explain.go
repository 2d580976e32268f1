// Package explain says what the explorer found, in the student's own lines.
package explain

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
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
	parts := []string{s.Headline()}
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
		budget := max(13, 18-strings.Count(parts[0]+s.Everyone(), "\n"))
		if whole {
			budget = 2 * len(s.Steps)
		}
		parts = append(parts, intro+s.Columns(budget))
	}
	end := s.Everyone()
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

var framingPattern = regexp.MustCompile(`(?m)^(\s*(===|---) [A-Z]+.*|FAIL|PASS|exit status \d+)$\n?`)

// printed returns the end of the program's own output, which a student may be debugging with.
func (s Story) printed() string {
	text := strings.TrimSpace(framingPattern.ReplaceAllString(logPattern.ReplaceAllString(s.Output, ""), ""))
	if text == "" || s.Fault.Kind == sched.DataRace {
		return ""
	}
	lines := strings.Split(text, "\n")
	text = "The last lines that it printed:\n"
	for _, line := range lines[max(0, len(lines)-6):] {
		text += cut("  "+line, cli.Width) + "\n"
	}
	return text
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

// A Place is a line of the student's.
type Place struct {
	File string `json:"file"` // relative to the folder
	Line int    `json:"line"`
	Code string `json:"code"`
}

func (p Place) String() string { return fmt.Sprint(p.File, ":", p.Line) }

// Place returns a site's line.
func (s Story) Place(site int) Place { return s.At(s.Sites[site].File, s.Sites[site].Line) }

// At returns a line of one of the program's files.
func (s Story) At(file string, line int) Place {
	name, _ := filepath.Rel(s.Dir, file)
	return placeIn(s.Source(file), name, line)
}

func placeIn(lines []string, name string, line int) Place {
	place := Place{File: filepath.ToSlash(name), Line: line}
	if 0 < line && line <= len(lines) {
		place.Code = strings.Join(strings.Fields(lines[line-1]), " ")
	}
	return place
}

// Quote shows a place, on one line if there is room.
func Quote(place Place, remark string) string {
	head := "  " + place.String() + ": "
	if place.Line == 0 {
		return cli.Wrap(remark+", in a library", "  ", "    ")
	}
	if remark == "" {
		return cut(head+place.Code, cli.Width) + "\n"
	}
	remark += ":"
	if line := head + remark + " " + place.Code; len(line) <= cli.Width {
		return cli.Plain(line) + "\n"
	}
	return cli.Wrap(remark, head, "    ") + cut("      "+place.Code, cli.Width) + "\n"
}

// cut makes text a safe line of at most so many columns.
func cut(text string, width int) string {
	runes := []rune(cli.Plain(strings.TrimRight(strings.ReplaceAll(text, "\t", "  "), " \r\n")))
	if len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return string(runes)
}

var framePattern = regexp.MustCompile(`(?m)^\s+(\S.*\.go):(\d+)`)

// inStack returns the first line of the student's that a stack trace names.
func (s Story) inStack(stack string) Place {
	// A panic's trace begins with the deferred call that caught it.
	if _, below, ok := strings.Cut(stack, "\npanic("); ok {
		stack = below
	}
	for _, frame := range framePattern.FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(frame[2])
		if place := s.At(filepath.FromSlash(frame[1]), line); place.Code == "}" {
			break // a deferred call, whose own line the caller knows
		} else if place.Code != "" {
			return place
		}
	}
	return Place{}
}

// culprit returns the line at which the fault happened, if it has one.
func (s Story) culprit() Place { return cmp.Or(s.inStack(s.Fault.Stack), s.Place(s.Fault.Site)) }

var logPattern = regexp.MustCompile(`(?m)^ +\S+\.go:\d+: .*(\n {8}.*)*`)

// failure returns a test's last message, which is the one that failed it.
func (s Story) failure() string {
	messages := logPattern.FindAllString(s.Output, -1)
	if messages == nil {
		return ""
	}
	var text strings.Builder
	lines := strings.Split(messages[len(messages)-1], "\n")
	lines = slices.DeleteFunc(lines, regexp.MustCompile(`^\s*(Error Trace:|Test:|/\S+\.go:\d+$|$)`).MatchString) // testify's framing
	for i, line := range lines[:min(len(lines), 8)] {
		indent := "  " + strings.Repeat("  ", min(i, 1))
		text.WriteString(cli.Wrap(cut(line, 3*cli.Width), indent, "    "))
	}
	return text.String()
}

var accessPattern = regexp.MustCompile(`(?im)^(?:previous )?(?:atomic )?(read|write) at .*(?:\n.+)*`)

// race shortens the race detector's report to its two lines.
func (s Story) race() string {
	what, question := "variable", "What keeps them apart? Give the data one owner, or hold one lock at every use."
	var places strings.Builder
	for i, access := range accessPattern.FindAllStringSubmatch(s.Fault.Stack, 2) {
		if strings.Contains(access[0], "runtime.closechan") {
			what, question = "channel", "One closes it while the other sends. "+whoCloses
		} else if strings.Contains(access[0], "runtime.map") {
			what = "map"
		}
		remark := []string{"one ", "another "}[i] + strings.ToLower(access[1]) + "s here"
		if place := s.inStack(access[0]); place.Line > 0 {
			places.WriteString(Quote(place, remark))
		} else { // wholly inside a library
			places.WriteString("  " + remark + ":\n")
			for _, frame := range framePattern.FindAllStringSubmatch(access[0], 4) {
				places.WriteString("    " + cli.Plain(frame[1]) + ":" + frame[2] + "\n")
			}
		}
	}
	return "Data race: two goroutines use the same " + what + " at once.\n" + places.String() + cli.Wrap(question, "", "")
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
