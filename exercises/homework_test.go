package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// instruct runs the program as an instructor who has the example's exercises.
func instruct(t testing.TB, c course, args ...string) (string, error) {
	var out bytes.Buffer
	c.out, c.private = &out, "example"
	err := run(t.Context(), &c, args, false)
	return out.String(), err
}

func everyExercise(t testing.TB) []*exercise {
	all, err := (&course{private: "example"}).chosen(nil)
	require.NoError(t, err)
	return all
}

func TestAHandoutHoldsNoSolution(t *testing.T) {
	dir := t.TempDir()
	_, err := instruct(t, course{}, "handout", dir)
	require.NoError(t, err)

	all := everyExercise(t)
	given, err := readExercises(os.DirFS(filepath.Join(dir, "exercises", "answers")))
	require.NoError(t, err)
	require.Len(t, given, len(all))
	for _, e := range all {
		want := *e
		want.diff, want.why = e.starter(), ""
		got, err := find(given, e.name)
		require.NoError(t, err)
		assert.Equal(t, &want, got)
	}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		assert.NotRegexp(t, `^exercises/(testdata|example|\w+_test\.go)`, name)
		text := read(t, filepath.Join(dir, name))
		for _, e := range all {
			_, code, _ := strings.Cut(e.solution(), "\npackage main\n")
			assert.False(t, strings.Contains(text, code) || strings.Contains(text, e.why), "%s gives away %s", name, e.name)
		}
		return nil
	}))

	_, err = instruct(t, course{}, "handout", dir)
	assert.ErrorContains(t, err, "is not empty")
}

func TestAHandoutLeavesTheInstructorsOwnFiles(t *testing.T) {
	c, dir := starters(t), t.TempDir()
	third, _ := find(exercises, "3")
	for _, name := range []string{"exercises/03_no_wait/main.go", "exercises/03_no_wait/main.go.1.bak", "10_mine/main.go", "class/ann/main.go", "marks.csv", ".git/HEAD", "docs/a.md~"} {
		write(t, filepath.Join(c.root, name), "mine")
	}
	write(t, filepath.Join(c.root, "docs/a.md"), "[3](../exercises/03_no_wait/main.go) and [4](../exercises/04_leaked_sender/main.go)")
	_, err := instruct(t, *c, "handout", dir, "3")
	require.NoError(t, err)

	var names []string
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	assert.Equal(t, []string{"docs/a.md", "exercises/03_no_wait/check_test.go", "exercises/03_no_wait/main.go", "exercises/answers/03_no_wait.txt"}, names)
	assert.Equal(t, third.starter(), read(t, filepath.Join(dir, names[2])))
	assert.Equal(t, "[3](../exercises/03_no_wait/main.go) and 4", read(t, filepath.Join(dir, names[0])))
}

func TestMistakesInAPrivateExercise(t *testing.T) {
	review, test := read(t, "example/90_seats.txt"), read(t, "example/91_tickets.txt")
	for _, tc := range []struct{ name, text, old, now, want string }{
		{"My Seats", review, "", "", "small letters"},
		{"3_seats", review, "", "", "already means 03_no_wait"},
		{"seats", review, "\n---\n", "\n", "a line of ---"},
		{"seats", review, "hint:", "hnit:", `"hnit"`},
		{"seats", review, "twice\n\n", "twice\n", "of one line"},
		{"seats", review, "kind: review", "kind: fix", "mend, build"},
		{"seats", review, "2_locks", "12", "its chapter"},
		{"seats", review, "-- check_test.go", "-- seats_test.go", "check_test.go"},
		{"seats", review, "-- check_test.go", "-- ../check_test.go", "new Go file's name"},
		{"seats", test, "-\treturn m.last", "-\treturn m.first", "are there 0 times"},
		{"seats", test, "Add(1) - 1\n", "Add(1) }; func other() {\n", "insides of functions"},
	} {
		c := &course{private: t.TempDir()}
		write(t, filepath.Join(c.private, tc.name+".txt"), strings.ReplaceAll(strings.Replace(tc.text, tc.old, tc.now, 1), "\n", "\r\n"))
		_, err := c.privateExercises()
		require.ErrorContains(t, err, tc.name+".txt")
		assert.ErrorContains(t, err, tc.want)
	}
}

func TestTheManualShowsTheExample(t *testing.T) {
	assert.Contains(t, read(t, "../docs/homework.md"), read(t, "example/90_seats.txt"))
}

func TestCellsStayText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", " @x": "' @x", "-2": "'-2", "a; +b": "a;' +b", "\t=1": "\uFFFD=1", "Anne-Zoé": "Anne-Zoé", "\x1b[2J": "\uFFFD[2J",
	} {
		assert.Equal(t, want, cell(text))
	}
}

func TestWatchSeesThroughALink(t *testing.T) {
	folder, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(folder, link); err != nil {
		t.Skip(err)
	}
	before := fingerprint(link)
	write(t, filepath.Join(folder, "main.go"), "package main")
	assert.NotEqual(t, before, fingerprint(link))
}
