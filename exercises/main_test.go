package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t testing.TB, name string) string {
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return unix(text)
}

func write(t testing.TB, name, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o777))
	require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
}

// say runs the program on the course at root, and returns what it printed.
func say(t *testing.T, root, line string) (string, error) {
	var out bytes.Buffer
	line, asJSON := strings.CutSuffix(line, "-json")
	err := run(t.Context(), &course{out: &out, root: root}, strings.Fields(line), asJSON)
	return out.String(), err
}

// starters returns a course of nothing but the starters, with no cache and no go command.
func starters(t *testing.T) *course {
	c := &course{root: t.TempDir()}
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData", "PATH"} {
		t.Setenv(name, t.TempDir())
	}
	for _, e := range exercises {
		write(t, c.file(e), e.starter())
	}
	return c
}

func TestEachExerciseIsWhole(t *testing.T) {
	for _, e := range exercises {
		assert.GreaterOrEqual(t, len(e.hints), 2, e.name)
		assert.NotEmpty(t, e.why, e.name)
		assert.NotEqual(t, homework, e.chapter, e.name)
		assert.Contains(t, strings.ToLower(e.starter()), "// "+e.kind+": ", e.name)
		assert.NotContains(t, e.solution(), "TODO", e.name)
	}
}

func TestFind(t *testing.T) {
	for _, typed := range []string{"3", "03", "no_wait", "No-Wait", "03_no_wait", "./exercises/03_no_wait/", `exercises\03_no_wait\main.go`} {
		e, err := find(exercises, typed)
		require.NoError(t, err, typed)
		assert.Equal(t, "03_no_wait", e.name, typed)
	}
}

func TestWrongUsage(t *testing.T) {
	root := starters(t).root
	for line, want := range map[string]string{
		"chek": "no command", "hint 99": "no exercise", "check 10_mine": "no exercise", "reset": "needs an exercise",
		"solution": "needs an exercise", "check 1 2": "too many", "check -json": "only with the list",
	} {
		_, err := say(t, root, line)
		require.ErrorAs(t, err, new(usageError), line)
		assert.ErrorContains(t, err, want)
	}
}

func TestAFreshListBuildsNothing(t *testing.T) {
	c := starters(t)
	write(t, c.file(exercises[0]), strings.ReplaceAll(exercises[0].starter(), "\n", "\r\n"))
	out, err := say(t, c.root, "")
	require.NoError(t, err)
	assert.Contains(t, out, fmt.Sprintf("0 of %d passed.\nNext: exercises/01_cancel_ignored/main.go", len(exercises)))
	assert.Less(t, strings.Count(out, "\n"), 23, "it must fit a screen, with the command and the next prompt")

	out, err = say(t, c.root, "-json")
	require.NoError(t, err)
	assert.Contains(t, out, `[{"name":"01_cancel_ignored","passed":false,"state":"to do"},`)
}

func TestHintsComeOneAtATime(t *testing.T) {
	root := starters(t).root
	for _, step := range []struct {
		line  string
		hints int
	}{{"hint", 1}, {"hint 5", 1}, {"hint 1", 2}, {"hint 1", 2}, {"reset 1", 0}, {"hint 1", 1}} {
		out, err := say(t, root, step.line)
		require.NoError(t, err)
		assert.Equal(t, step.hints, strings.Count(out, ", hint "), out)
	}
}

func TestResetKeepsEveryVersion(t *testing.T) {
	c, e := starters(t), exercises[2]
	for _, mine := range []string{"first", e.starter(), "second"} {
		write(t, c.file(e), mine)
		_, err := say(t, c.root, "reset 3")
		require.NoError(t, err)
		assert.Equal(t, e.starter(), read(t, c.file(e)))
	}
	assert.Equal(t, "first", read(t, c.file(e)+".1.bak"))
	assert.Equal(t, "second", read(t, c.file(e)+".2.bak"))

	require.NoError(t, os.RemoveAll(c.folder(e)))
	_, err := say(t, c.root, "reset 3")
	require.NoError(t, err)
	assert.Equal(t, e.starter(), read(t, c.file(e)))
}

func TestWithoutACopyOfTheCourse(t *testing.T) {
	starters(t)
	t.Chdir(t.TempDir())
	for _, line := range []string{"", "check 1", "reset 1"} {
		_, err := say(t, "", line)
		require.ErrorContains(t, err, "your own copy of the course", line)
	}
	out, err := say(t, "", "solution 3")
	require.NoError(t, err)
	assert.Contains(t, out, "\t+\tsaves.Wait()")
}
