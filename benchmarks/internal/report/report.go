// Package report holds the pieces of the benchmarks' tables.
package report

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/spiderlab/internal/cli"
)

// Median returns the run with the middle time, or the slower of the two in the
// middle, and the spread: half the range of the times, as a share of that one.
func Median[Run any](runs []Run, took func(Run) time.Duration) (middle Run, spread float64) {
	runs = slices.SortedFunc(slices.Values(runs), func(a, b Run) int { return cmp.Compare(took(a), took(b)) })
	middle = runs[len(runs)/2]
	return middle, float64(took(runs[len(runs)-1])-took(runs[0])) / 2 / float64(max(took(middle), 1))
}

// Time formats d in at most six columns.
func Time(d time.Duration) string {
	switch s := d.Seconds(); {
	case s < 0.00995:
		return fmt.Sprintf("%.1fms", s*1000)
	case s < 0.9995:
		return fmt.Sprintf("%.0fms", s*1000)
	case s < 99.995:
		return fmt.Sprintf("%.2fs", s)
	default:
		return fmt.Sprintf("%.0fs", s)
	}
}

// Cells returns how many of width cells d fills, if longest fills them all.
func Cells(d, longest time.Duration, width int) int {
	return min(width, int(math.Round(float64(d)/float64(max(longest, 1))*float64(width))))
}

// Bar draws d to the same scale, to an eighth of a cell.
func Bar(d, longest time.Duration, width int) string {
	eighths := max(1, Cells(d, longest, 8*width))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// FirstLine returns the first line of an error's text.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return cli.Plain(line)
}

// WrapError returns name and the first 12 lines of an error's text, wrapped to
// the terminal's width with their indents kept.
func WrapError(name, text string) string {
	var out strings.Builder
	lines := strings.Split(name+": "+text, "\n")
	for _, line := range lines[:min(len(lines), 12)] {
		line = strings.ReplaceAll(line, "\t", "    ")
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		out.WriteString(cli.Wrap(line, indent, indent+"  "))
	}
	return out.String()
}

// Progress rewrites a line on standard error; the empty text clears it. A pipe
// gets a new line now and then instead. It is for one goroutine at a time.
func Progress(text string) {
	if cli.IsTerminal(os.Stderr) {
		fmt.Fprintf(os.Stderr, "\r%-*.*s\r", cli.Width-1, cli.Width-1, text)
	} else if text != "" && time.Since(lastProgress) > 5*time.Second {
		lastProgress = time.Now()
		fmt.Fprintln(os.Stderr, text)
	}
}

var lastProgress time.Time
