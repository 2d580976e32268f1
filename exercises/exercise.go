package main

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Each exercise has a file in answers: some paragraphs of "key: value", a line
// of ---, and then its main.go, in which lines that begin with - are only the
// starter's and with + only the solution's.
//
//go:embed answers
var files embed.FS

// An exercise is a main.go to work on, and all that the runner knows about it.
type exercise struct {
	name, chapter, kind, about string

	check, subject string // the function of package check, and the student's that it is given
	hints          []string
	why            string
	diff           string
}

// exercises holds them all, in the order of the course.
var exercises = func() (all []*exercise) {
	names, _ := fs.Glob(files, "answers/*.txt") // the pattern is sound
	for _, name := range names {
		e := &exercise{name: strings.TrimSuffix(path.Base(name), ".txt")}
		var head string
		head, e.diff, _ = strings.Cut(embedded(name), "\n---\n")
		for paragraph := range strings.SplitSeq(head, "\n\n") {
			switch key, value, _ := strings.Cut(paragraph, ": "); key {
			case "about":
				e.about = value
			case "chapter":
				e.chapter = value
			case "kind":
				e.kind = value
			case "check":
				e.check, e.subject, _ = strings.Cut(value, " ")
			case "hint":
				e.hints = append(e.hints, value)
			case "why":
				e.why = value
			}
		}
		all = append(all, e)
	}
	return all
}()

const testName = "check_test.go"

// test returns the exercise's test file, which lets the explorer run its check.
func (e *exercise) test() string {
	return fmt.Sprintf(`//go:build ignore

package main

import (
	"testing"

	exerciseCheck "example.com/spiderlab/exercises/internal/check"
)

func TestExercise(t *testing.T) { exerciseCheck.%s(t, %s) }
`, e.check, e.subject)
}

func embedded(name string) string {
	text, err := files.ReadFile(name)
	if err != nil {
		panic(err) // it is embedded
	}
	return unix(text)
}

// unix returns text with the line ends that the course was written with.
func unix(text []byte) string { return strings.ReplaceAll(string(text), "\r\n", "\n") }

func (e *exercise) starter() string  { return e.side("-", "+") }
func (e *exercise) solution() string { return e.side("+", "-") }

func (e *exercise) side(keep, drop string) string {
	var code strings.Builder
	for line := range strings.Lines(e.diff) {
		if !strings.HasPrefix(line, drop) {
			code.WriteString(strings.TrimPrefix(line, keep))
		}
	}
	return code.String()
}

// find returns the exercise with a given number, name, or path to its folder or file.
func find(typed string) (*exercise, error) {
	name := strings.ReplaceAll(strings.ToLower(typed), `\`, "/")
	name = path.Base(strings.TrimSuffix(name, "main.go"))
	name = strings.ReplaceAll(name, "-", "_")
	for _, e := range exercises {
		number, words, _ := strings.Cut(e.name, "_")
		if slices.Contains([]string{e.name, strings.TrimPrefix(e.name, "0"), words, number, strings.TrimPrefix(number, "0")}, name) {
			return e, nil
		}
	}
	return nil, usageError{fmt.Errorf("there is no exercise %q: give a number from 1 to %d, or a name from the list", typed, len(exercises))}
}

// commentary says what the solution changes and why, as a comment to follow it.
func (e *exercise) commentary() string {
	var changes strings.Builder
	changed := false
	for line := range strings.Lines(e.diff) {
		was := changed
		if changed = line[0] == '-' || line[0] == '+'; changed {
			changes.WriteString("\t" + line)
		} else if was {
			changes.WriteString("\n")
		}
	}
	return fmt.Sprintf("/*\n%s\n\nWhat changed:\n\n%s\n*/\n", e.why, strings.TrimRight(changes.String(), "\n"))
}
