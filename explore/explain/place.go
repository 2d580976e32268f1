package explain

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/spiderlab/internal/cli"
)

// This file finds and quotes the student's lines.

// A Place is a line of the student's.
type Place struct {
	File string `json:"file"` // relative to the folder
	Line int    `json:"line"`
	Code string `json:"code"`
}

func (p Place) String() string { return fmt.Sprint(p.File, ":", p.Line) }

func (p Place) inTest() bool { return strings.HasSuffix(p.File, "_test.go") }

// startsSubtest reports whether p is where a test only waits for a part of itself.
func (p Place) startsSubtest() bool {
	return strings.HasPrefix(p.Code, "synctest.Test(") || strings.HasPrefix(p.Code, "t.Run(")
}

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
	return cli.Clip(cli.Plain(strings.TrimRight(strings.ReplaceAll(text, "\t", "  "), " \r\n")), width)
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
