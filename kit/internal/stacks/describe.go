package stacks

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// waits puts into a student's words the states that only another goroutine
// (or a timer's channel) can end.
var waits = map[string]string{
	"chan send":           "waiting to send",
	"chan receive":        "waiting to receive",
	"select":              "waiting in a select",
	"coroutine":           "waiting for an iterator",
	"sync.Cond.Wait":      "waiting for a signal",
	"sync.WaitGroup.Wait": "waiting for a WaitGroup",
	"sync.Mutex.Lock":     "waiting for a lock",
	"sync.RWMutex.Lock":   "waiting for a lock",
	"sync.RWMutex.RLock":  "waiting for a lock",
}

// wait returns what g is waiting for, or "". The runtime adds remarks to some
// states, as in "chan send (nil chan)".
func (g Goroutine) wait() string {
	state, _, _ := strings.Cut(g.State, " (")
	if strings.Contains(g.State, "nil chan") {
		return waits[state] + " on a nil channel"
	}
	return waits[state]
}

// Stuck reports whether g waits, in the lesson's own code, for another goroutine.
func (g Goroutine) Stuck() bool { return g.wait() != "" && !g.Away }

// Running reports whether g is using the CPU, or wants to.
func (g Goroutine) Running() bool {
	return g.State == "running" || g.State == "runnable" || g.State == "preempted" || strings.HasPrefix(g.State, "GC assist")
}

// Place returns g's file and line, as in main.go:41.
func (g Goroutine) Place() string { return fmt.Sprint(g.File, ":", g.Line) }

// Doing says what g does, in a student's words.
func (g Goroutine) Doing() string {
	switch {
	case g.Running():
		return "running"
	case g.State == "sleep":
		return "sleeping"
	case g.Stuck():
		return g.wait()
	}
	return "waiting inside a call"
}

// Describe says where the goroutines are, in a line for each place, and quotes
// the source.
func (h Home) Describe(goroutines []Goroutine) string {
	type place struct {
		file  string
		line  int
		doing string
	}
	counts := map[place]int{}
	for _, g := range goroutines {
		counts[place{g.File, g.Line, g.Doing()}]++
	}
	var lines []string
	for _, p := range slices.SortedFunc(maps.Keys(counts), func(a, b place) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line), cmp.Compare(a.doing, b.doing))
	}) {
		who := "1 goroutine is"
		if counts[p] > 1 {
			who = fmt.Sprint(counts[p], " goroutines are")
		}
		lines = append(lines, fmt.Sprintf("  %s:%d: %s %s", p.file, p.line, who, p.doing))
		if code := h.Source(p.file, p.line); code != "" {
			lines = append(lines, "      "+code)
		}
	}
	return strings.Join(lines, "\n")
}

// Source returns a line of one of the lesson's files, or "" if the source is
// no longer where it was built.
func (h Home) Source(file string, line int) string {
	text, _ := os.ReadFile(string(h) + "/" + file)
	if lines := strings.Split(string(text), "\n"); line <= len(lines) {
		return strings.TrimSpace(lines[line-1])
	}
	return ""
}
