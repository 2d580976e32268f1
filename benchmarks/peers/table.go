package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/spiderlab/benchmarks/internal/report"
	"example.com/spiderlab/internal/cli"
)

// String prints a table for each race, and then the notes.
func (o outcome) String() string {
	var parts []string
	for _, r := range o.Races {
		parts = append(parts, r.table(o.Workers))
	}
	for _, note := range o.Notes {
		parts = append(parts, cli.Wrap(note, "", "  "))
	}
	return strings.Join(parts, "\n")
}

func (r *race) table(workers int) string {
	const row = "%-23.23s%7s%7s%5s%10s%9s%8s%9s\n"
	var out strings.Builder
	out.WriteString(cli.Wrap(fmt.Sprintf("%s: %s; %s", r.Site, r.About, cli.Plural(workers, "worker")), "", "  "))
	fmt.Fprintf(&out, row, "", "time", "spread", "runs", "vs rival", "memory", "pages", "requests")
	var notes []string
	for _, res := range r.Results {
		spread, speed, memory := "-", "-", "-"
		if len(res.Times) > 1 {
			spread = fmt.Sprintf("±%.0f%%", 100*res.Spread)
		}
		if res.Speed > 0 {
			speed = fmt.Sprintf("%.2fx", res.Speed)
		}
		if res.Memory > 0 {
			memory = fmt.Sprintf("%.0f MB", float64(res.Memory)/1e6)
		}
		fmt.Fprintf(&out, row, res.Name, report.Time(time.Duration(res.Elapsed)), spread, fmt.Sprint(len(res.Times)),
			speed, memory, fmt.Sprint(res.Pages), fmt.Sprint(res.Requests))
		if res.Error != "" {
			notes = append(notes, fmt.Sprintf("%s did not do the whole job: %s.", res.Name, res.Error))
		}
	}
	if r.Rival != "" {
		notes = slices.Insert(notes, 0, "The fastest rival is "+r.Rival+".")
	}
	if r.Ideal > 0 {
		notes = append(notes, "The ideal schedule takes "+report.Time(time.Duration(r.Ideal))+".")
	}
	for _, res := range r.Results {
		if res.caveat != "" {
			notes = append(notes, res.Name+" "+res.caveat+".")
		}
	}
	if len(notes) > 0 {
		out.WriteString(cli.Wrap(strings.Join(notes, " "), "", "  "))
	}
	return out.String()
}
