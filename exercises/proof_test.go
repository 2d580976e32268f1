//go:build slow

package main

import (
	"flag"
	"go/format"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "golang.org/x/time/rate" // a solution imports it, where go mod tidy cannot see
)

var (
	repeat = flag.Int("repeat", 1, "how many times each verdict must come out the same")
	update = flag.Bool("update", false, "write each exercise's folder, and the README's list, from the answers")
)

// prove expects a verdict on source as an answer to e.
func prove(t *testing.T, e *exercise, source, reason string) {
	t.Parallel()
	c := &course{}
	require.NoError(t, c.open())
	on := target{e, c.folder(e)}
	expectVerdict(t, c, on, on.files(source), reason)
}

// expectVerdict expects the same verdict in every run: a failure whose message
// matches reason or, with no reason, a pass.
func expectVerdict(t *testing.T, c *course, on target, files map[string]string, reason string) {
	for run := range *repeat {
		v, err := c.attempt(t.Context(), on, files)
		require.NoError(t, err)
		if reason == "" {
			require.Equal(t, passed, v.state, "run %d:\n%s", run+1, v.message)
		} else {
			require.Equal(t, failed, v.state, "run %d:\n%s", run+1, v.message)
			require.Regexp(t, reason, strings.Join(strings.Fields(v.message), " "), "run %d:\n%s", run+1, v.message)
		}
	}
}

func TestProof(t *testing.T) {
	for _, e := range exercises {
		reason := reasons[e.id()]
		require.NotEmpty(t, reason, e.name)
		t.Run(e.name+"/starter", func(t *testing.T) { prove(t, e, e.starter(), reason) })
		t.Run(e.name+"/solution", func(t *testing.T) { prove(t, e, e.solution(), "") })
	}
}

func TestOtherAnswers(t *testing.T) {
	for _, other := range otherAnswers {
		e, err := find(exercises, other.exercise)
		require.NoError(t, err)
		t.Run(e.name+"/"+other.name, func(t *testing.T) { prove(t, e, edit(t, other.base(e), other.edits...), other.reason) })
	}
}

// edit replaces the first of each pair of strings with the second.
func edit(t *testing.T, source string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		require.Contains(t, source, pairs[i])
		source = strings.Replace(source, pairs[i], pairs[i+1], 1)
	}
	return source
}

// This fails for a student who has begun, and is one reason for the build tag.
func TestFoldersHoldTheStarters(t *testing.T) {
	for _, e := range exercises {
		if *update {
			require.NoError(t, e.writeStarter(e.name))
		}
		for name, text := range e.folderWith(e.starter()) {
			assert.Equal(t, text, read(t, filepath.Join(e.name, name)), "-update writes it from answers/%s.txt", e.name)
		}
	}
}

func TestTheReadmeListsTheExercises(t *testing.T) {
	want := withTable(read(t, "README.md"), exercises)
	if *update {
		write(t, "README.md", want)
	}
	assert.Equal(t, want, read(t, "README.md"), "-update writes it")
	assert.Contains(t, want, "[01_cancel_ignored]")
}

// TestTidy holds starters and solutions to the rules of the rest of the course,
// in a copy where they are ordinary packages.
func TestTidy(t *testing.T) {
	root := copyCourse(t)
	for _, e := range exercises {
		for side, source := range map[string]string{"starters": e.starter(), "solutions": e.solution()} {
			files := map[string]string{"main.go": source}
			maps.Copy(files, e.supplied)
			for name, text := range files {
				formatted, err := format.Source([]byte(text))
				require.NoError(t, err, e.name)
				assert.Equal(t, string(formatted), text, "gofmt: %s/%s of %s", e.name, name, side)
				if name == "main.go" && e.kind == "test" {
					name = "main_test.go"
				}
				write(t, filepath.Join(root, side, e.name, name), edit(t, text, ignoreTag, ""))
			}
		}
	}
	command(t, root, "go", "vet", "./starters/...", "./solutions/...")

	if _, err := exec.LookPath("golangci-lint"); err != nil {
		t.Skip("golangci-lint is not installed")
	}
	command(t, root, "golangci-lint", "run", "--allow-parallel-runners", "./solutions/...")
	// A skeleton does not use all that it is given.
	command(t, root, "golangci-lint", "run", "--allow-parallel-runners", "--disable=unparam,unused", "./starters/...")
}

// copyCourse returns a copy of what the exercises need, as an archive would hold it.
func copyCourse(t *testing.T) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for _, dir := range []string{"exercises", "explore", "fakeserver", "internal", "kit", "05_task_and_data_queue", "07_futures", "08_engine", "09_distributed"} {
		require.NoError(t, os.CopyFS(filepath.Join(root, dir), os.DirFS(filepath.Join("..", dir))))
	}
	for _, file := range []string{"go.mod", "go.sum", ".golangci.yml"} {
		write(t, filepath.Join(root, file), read(t, filepath.Join("..", file)))
	}
	return root
}

func command(t testing.TB, dir, name string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", cmd, output)
	return string(output)
}
