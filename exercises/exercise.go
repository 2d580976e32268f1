package main

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

//go:embed answers
var answers embed.FS

// exercises holds the course's own, in the order of its chapters.
var exercises = func() []*exercise {
	folder, _ := fs.Sub(answers, "answers") // the name is sound
	all, err := readExercises(folder)
	if err != nil {
		panic(err)
	}
	return all
}()

// chapters holds the lessons and the topics, in the order of reading.
var chapters = []string{"01", "02", "1_memory", "03", "04", "2_locks", "05", "06",
	"3_channels", "4_servers", "5_testing", "6_debugging", "07", "08", "09", homework}

// homework stands in for the chapter of an exercise that names none.
const homework = "homework"

// An exercise is a main.go to work on, and all that the runner knows about it.
type exercise struct {
	name, chapter, kind, about string

	check, subject string // the function of package check, if any, and the student's that it is given
	hints          []string
	why            string
	diff           string            // main.go: lines that begin with - are only the starter's, with + the solution's
	supplied       map[string]string // the files beside it, by name
	wrong          []wrongProgram    // those that the student's test must catch
}

// id returns the shortest name for e: its number, if it has one.
func (e *exercise) id() string {
	if number, _, _ := strings.Cut(e.name, "_"); strings.Trim(number, "0123456789") == "" {
		return number
	}
	return e.name
}

func (e *exercise) starter() string  { return side(e.diff, "-", "+") }
func (e *exercise) solution() string { return side(e.diff, "+", "-") }

// hasSolution is false in a handout.
func (e *exercise) hasSolution() bool { return e.starter() != e.solution() }

func side(diff, keep, drop string) string {
	var code strings.Builder
	for line := range strings.Lines(diff) {
		if !strings.HasPrefix(line, drop) {
			code.WriteString(strings.TrimPrefix(line, keep))
		}
	}
	return code.String()
}

const (
	testName  = "check_test.go"
	ignoreTag = "//go:build ignore\n\n"
)

var testPattern = regexp.MustCompile(`(?m)^func (Test\w*)\(\w+ \*testing\.T\)`)

// folderWith returns the files of e's folder, with source as its main.go.
func (e *exercise) folderWith(source string) map[string]string {
	files := map[string]string{"main.go": cmp.Or(source, "\n")}
	maps.Copy(files, e.supplied)
	switch {
	case e.check != "":
		files[testName] = ignoreTag + fmt.Sprintf(`package main

import (
	"testing"

	exerciseCheck "example.com/spiderlab/exercises/internal/check"
)

func TestExercise(t *testing.T) { exerciseCheck.%s(t, %s) }
`, e.check, e.subject)
	case e.kind == "test":
		var calls strings.Builder
		for _, match := range testPattern.FindAllStringSubmatch(source, -1) {
			fmt.Fprintf(&calls, "\tt.Run(%q, %[1]s)\n", match[1])
		}
		files[testName] = ignoreTag + fmt.Sprintf(`package main

import "testing"

// TestExercise runs the tests in main.go.
func TestExercise(t *testing.T) {
%s}
`, &calls)
	}
	return files
}

// unix returns text with the line ends that the course was written with.
func unix(text []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(text), "\uFEFF"), "\r\n", "\n")
}

// find returns the exercise with a given number, name, or path to its folder or file.
func find(among []*exercise, typed string) (*exercise, error) {
	name := strings.ReplaceAll(strings.ToLower(typed), `\`, "/")
	name = path.Base(strings.TrimSuffix(name, "main.go"))
	name = strings.ReplaceAll(name, "-", "_")
	for _, e := range among {
		if slices.Contains(e.names(), name) {
			return e, nil
		}
	}
	return nil, usageError{fmt.Errorf("there is no exercise %q: give a number or a name from the list", typed)}
}

// names returns all that e may be called.
func (e *exercise) names() []string {
	return []string{e.name, strings.TrimPrefix(e.name, "0"), strings.TrimPrefix(e.name, e.id()+"_"), e.id(), strings.TrimPrefix(e.id(), "0")}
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
