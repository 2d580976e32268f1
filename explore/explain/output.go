package explain

import (
	"regexp"
	"slices"
	"strings"

	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/cli"
)

// This file reads what a test program printed.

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
