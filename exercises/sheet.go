package main

// This file writes the marks: as CSV, and as feedback for each student.

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/spiderlab/internal/cli"
)

func writeMarks(out io.Writer, marks []*mark) error {
	rows := [][]string{{"student", "exercise", "state", "reason", "same_as"}}
	for _, m := range marks {
		rows = append(rows, []string{cell(m.student), m.name, string(m.state), cell(m.reason()), cell(strings.Join(m.sameAs, "; "))})
	}
	return csv.NewWriter(out).WriteAll(rows)
}

// reason returns the first paragraph of a failure's message, as one line.
func (v verdict) reason() string {
	if v.state == passed {
		return ""
	}
	paragraph, _, _ := strings.Cut(v.message, "\n\n")
	return cli.Clip(strings.Join(strings.Fields(paragraph), " "), 300)
}

// formulaPattern matches where a spreadsheet would begin a formula. In some
// countries it also starts a cell at each semicolon.
var formulaPattern = regexp.MustCompile(`(^|;)([\s"]*[=+\-@])`)

// cell returns text that stays text, in a spreadsheet and in a terminal.
func cell(text string) string { return formulaPattern.ReplaceAllString(cli.Plain(text), "$1'$2") }

// prepareFeedback makes the feedback's folder, so that a wrong name shows before the long wait.
func (c *course) prepareFeedback() error {
	if c.feedback == "" {
		return nil
	}
	return os.MkdirAll(c.feedback, 0o777)
}

// writeFeedback writes a file for each student, who has so many marks. It names no other student.
func (c *course) writeFeedback(marks []*mark, each int) error {
	if c.feedback == "" {
		return nil
	}
	for own := range slices.Chunk(marks, each) {
		var text strings.Builder
		for _, m := range own {
			fmt.Fprintf(&text, "==== %s: %s\n\n", m.name, m.state)
			for line := range strings.SplitSeq(m.message, "\n") {
				fmt.Fprintln(&text, cli.Plain(line))
			}
		}
		if err := os.WriteFile(filepath.Join(c.feedback, own[0].student+".txt"), []byte(text.String()), 0o666); err != nil {
			return err
		}
	}
	return nil
}
