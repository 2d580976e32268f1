//go:build slow

package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestJourney does what a student does, in a copy of the course that has no git.
func TestJourney(t *testing.T) {
	c := &course{root: copyCourse(t)}
	t.Setenv("GOCACHE", strings.TrimSpace(command(t, c.root, "go", "env", "GOCACHE")))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	first := exercises[0]
	expect := func(t *testing.T, line string, wantErr error, pattern string) {
		t.Helper()
		out, err := say(t, c.root, line)
		assert.Equal(t, wantErr, err, out)
		assert.Regexp(t, "(?s)"+pattern, out)
	}

	t.Run("the list follows the file", func(t *testing.T) {
		write(t, c.file(first), first.solution())
		expect(t, "", nil, `^chapter 01 +passed: 01 .*1 of \d+ passed.\nNext: exercises/02_`)
		write(t, c.file(first), first.starter()+"\n")
		expect(t, "-json", nil, `^\[{"name":"01_cancel_ignored","passed":false,"state":"not yet"}`)
	})

	t.Run("the next exercise follows the one just passed", func(t *testing.T) {
		third := exercises[2]
		write(t, c.file(third), third.solution())
		defer write(t, c.file(third), third.starter())
		expect(t, "check 3", nil, `Next: exercises/04_`)
	})

	t.Run("a verdict is kept until the checker changes", func(t *testing.T) {
		write(t, c.file(first), first.solution())
		t.Setenv("TMPDIR", filepath.Join(c.root, "nowhere")) // so that a build fails
		t.Setenv("GOTMPDIR", c.root)
		expect(t, "", nil, `^chapter 01 +passed`)
		write(t, filepath.Join(c.root, "exercises/internal/check/more.go"), "package check\n")
		_, err := say(t, c.root, "")
		assert.ErrorIs(t, err, os.ErrNotExist)
	})

	t.Run("a file that does not compile", func(t *testing.T) {
		for _, tc := range [][3]string{
			{"job.Save(page)", "job.Safe(page)", `not compile.\n  main.go:\d+: job.Safe undefined.*\s+job.Safe\(page\)`},
			{"func crawl(", "func crawl", `not compile.\n  main.go:\d+: .*func crawlctx`},
			{`"context"`, `"context"; "sync"`, `main.go:\d+: "sync" imported and not used`},
			{`"context"`, `"context"; "synk"`, `refused.\n  main.go:\d+: this exercise may not import "synk"`},
			{`"context"`, `"context`, `not compile.\n  main.go:\d+: `},
		} {
			write(t, c.file(first), edit(t, first.starter(), tc[0], tc[1]))
			expect(t, "check 1", errNotPassed, tc[2])
		}
		command(t, c.root, "go", "vet", "./exercises/...")
		assert.Equal(t, "example.com/spiderlab/exercises\n",
			strings.TrimLeft(command(t, c.root, "go", "list", "-f", `{{if eq .Name "main"}}{{.ImportPath}}{{end}}`, "./exercises/..."), "\n"))

		write(t, c.file(first), strings.ReplaceAll(first.starter(), "crawl", "spider"))
		expect(t, "check 1", errNotPassed, `keep its name and its types:\n +func crawl\(ctx context.Context, job \*lesson.Job\)\n`)
	})

	t.Run("no race detector", func(t *testing.T) {
		t.Setenv("CGO_ENABLED", "0")
		expect(t, "check 14", errNotPassed, `fetched twice.*Data races were not looked for.*install\sgcc`)
	})

	t.Run("a lesson of one's own", func(t *testing.T) {
		mine := filepath.Join(c.root, "10_mine")
		require.NoError(t, os.CopyFS(mine, os.DirFS(filepath.Join(c.root, "05_task_and_data_queue"))))
		expect(t, "check 10_mine", nil, `^10_mine: passed\n\nNo fault found in [\d,]+ schedules.\n$`)
		source := read(t, filepath.Join(mine, "main.go"))
		write(t, filepath.Join(mine, "main.go"), edit(t, source, "close(tasks)", ""))
		expect(t, "check 10_mine", errNotPassed, `^10_mine: not yet\n\nSite: .*\nDeadlock.*\n  main.go:\d+: goroutines 2, 3 .*now\?\n\nWatch it:\sgo run ./explore -replay \w+ -step ./10_mine\n$`)
		write(t, filepath.Join(mine, "main.go"), edit(t, source, "var workers", "n := 0; var workers", "for url := range tasks", "n++; for url := range tasks"))
		expect(t, "check 10_mine", errNotPassed, `Data race: two goroutines use the same variable.*n\+\+`)
	})

	t.Run("watch", func(t *testing.T) {
		write(t, c.file(first), first.starter())
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		r, w := io.Pipe()
		go func() { w.CloseWithError(run(ctx, &course{out: w, root: c.root}, []string{"watch"}, false)) }()
		var verdicts []string
		lines := bufio.NewScanner(r)
		for lines.Scan() {
			switch line := lines.Text(); {
			case strings.HasPrefix(line, "exercises/"):
				verdicts = append(verdicts, line)
			case strings.HasPrefix(line, "Watching exercises/01"):
				write(t, c.file(first), first.solution())
			case strings.HasPrefix(line, "Watching exercises/02"):
				cancel()
			}
		}
		require.ErrorIs(t, lines.Err(), context.Canceled)
		assert.Equal(t, []string{"exercises/01_cancel_ignored: not yet", "exercises/01_cancel_ignored: passed"}, verdicts)
	})
}
