package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/spiderlab/benchmarks/internal/report"
	"example.com/spiderlab/internal/cli"
)

// What the marks after a time mean.
const (
	winKey   = "* wins or ties"
	wrongKey = "! lost or repeated pages"
)

// writeTable prints one race, with a row for each lesson.
func writeTable(out *strings.Builder, r *race, spread bool) {
	const row = "%-23.23s%8s%s%9s%8s%10s%7s"
	head := fmt.Sprintf(row, r.Site+", "+cli.Plural(r.Pages, "page"), "time ", spreadHead(spread), "speed-up", "floor", "in flight", "failed")
	fmt.Fprintln(out, head)
	width, longest := cli.Width-len(head)-1, longest(r)
	for _, res := range r.Results {
		if res.Error != "" {
			fmt.Fprintf(out, "%-23.23s  %s\n", res.Lesson, cli.Clip(report.FirstLine(res.Error), 55))
			continue
		}
		fmt.Fprintf(out, row+" %s\n", res.Lesson, res.timeCell(), res.spreadCell(spread), cmp.Or(res.speedUpCell(), "-"), res.floorCell(),
			fmt.Sprint(res.PeakInFlight), fmt.Sprint(res.Failed), report.Bar(res.Time(), longest, width))
	}
	for _, sentence := range r.Why {
		out.WriteString(cli.Wrap(sentence, "", "  "))
	}
	fmt.Fprintln(out)
}

// writeMatrix prints many races, with a row for each site and a column for each lesson.
func writeMatrix(out *strings.Builder, races []*race, spread bool) {
	cellWidth := 8 + len(spreadHead(spread))
	columns := (cli.Width - 10) / cellWidth
	for first := 0; first < len(races[0].Results); first += columns {
		line := func(label string, results []*result, cell func(*result) string) {
			cells := []string{fmt.Sprintf("%-10s", label)}
			for _, res := range results[first:min(first+columns, len(results))] {
				cells = append(cells, fmt.Sprintf("%*s", cellWidth, cell(res)))
			}
			fmt.Fprintln(out, strings.TrimRight(strings.Join(cells, ""), " "))
		}
		line("site", races[0].Results, func(res *result) string { return fmt.Sprintf("%.6s ", res.entrant.short) })
		for _, r := range races {
			line(r.Site, r.Results, func(res *result) string { return res.timeCell() + res.spreadCell(spread) })
		}
		fmt.Fprintln(out)
	}
	fmt.Fprint(out, winKey+"   "+wrongKey+"   - did not finish\n\n")
	for _, r := range races {
		label := r.Site
		for _, sentence := range r.Why {
			out.WriteString(cli.Wrap(sentence, fmt.Sprintf("%-10s", label), strings.Repeat(" ", 12)))
			label = ""
		}
	}
	fmt.Fprintln(out)
}

// writeSweep plots each lesson's time on one site against the workers.
func writeSweep(out *strings.Builder, races []*race, spread bool) {
	const row = "%-23.23s%8s%8s%s%8s"
	fmt.Fprintf(out, "%s, %s: █ is the predicted floor, ░ the time past it\n\n", races[0].Site, cli.Plural(races[0].Pages, "page"))
	longest := longest(races...)
	for i, first := range races[0].Results {
		head := fmt.Sprintf(row, first.Lesson, "workers", "time ", spreadHead(spread), "floor")
		fmt.Fprintln(out, head)
		width := cli.Width - len(head) - 1
		for _, r := range races {
			res := *r.Results[i]
			res.Wins = false // this plot compares a lesson with itself
			floor := report.Cells(min(time.Duration(res.Floor), res.Time()), longest, width)
			bar := strings.Repeat("█", floor) + strings.Repeat("░", report.Cells(res.Time(), longest, width)-floor)
			line := fmt.Sprintf(row+" %s", "", fmt.Sprint(r.Workers), res.timeCell(), res.spreadCell(spread), res.floorCell(), bar)
			fmt.Fprintln(out, strings.TrimRight(line, " "))
		}
	}
	fmt.Fprintln(out)
	if slices.ContainsFunc(races, func(r *race) bool { return len(r.faults()) > 0 }) {
		fmt.Fprint(out, wrongKey+"\n\n")
	}
}

// writeErrors says, once for each lesson that did not finish, what it printed.
func writeErrors(out *strings.Builder, races []*race) {
	told := map[string]bool{}
	for _, r := range races {
		for _, res := range r.Results {
			if res.Error != "" && !told[res.Lesson] {
				told[res.Lesson] = true
				fmt.Fprintln(out, report.WrapError(res.Lesson, res.Error))
			}
		}
	}
}

func longest(races ...*race) (d time.Duration) {
	for _, r := range races {
		for _, res := range r.Results {
			d = max(d, res.Time())
		}
	}
	return d
}

func (res *result) timeCell() string {
	switch {
	case res.Error != "":
		return "- "
	case !res.correct():
		return report.Time(res.Time()) + "!"
	case res.Wins:
		return report.Time(res.Time()) + "*"
	}
	return report.Time(res.Time()) + " "
}

func (res *result) speedUpCell() string {
	if res.SpeedUp == 0 {
		return ""
	}
	return fmt.Sprintf("%.1fx", res.SpeedUp)
}

func (res *result) floorCell() string {
	if res.Floor == 0 {
		return "-"
	}
	return report.Time(time.Duration(res.Floor))
}

func (res *result) spreadCell(shown bool) string {
	if !shown || res.Error != "" {
		return strings.Repeat(" ", len(spreadHead(shown)))
	}
	return fmt.Sprintf("%7s", fmt.Sprintf("±%.0f%%", 100*res.Spread))
}

func spreadHead(shown bool) string {
	if shown {
		return " spread"
	}
	return ""
}
