//go:build slow

package topics

import (
	"bufio"
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/tools/course"
)

// defaultAddr is where the chapter's service listens. The tests give theirs a free port.
const defaultAddr = "127.0.0.1:6060"

// A reader types the chapters' commands.
type reader struct {
	bin   string          // a folder for built programs
	addr  string          // of the service that serve started last
	tried map[string]bool // every command so far
}

func newReader(t *testing.T) *reader {
	r := &reader{bin: t.TempDir(), tried: map[string]bool{}}
	t.Setenv("PPROF_TMPDIR", t.TempDir())
	require.NoError(t, course.Build(t.Context(), "..", r.bin, "./explore"))
	return r
}

// check runs a claim's command in dir. What a chapter says of a run that leaves
// the order to chance is only nearly always so, and such a run gets more tries.
func (r *reader) check(t *testing.T, dir string, c claim) {
	r.tried[c.command] = true
	args := strings.Fields(strings.NewReplacer(`"`, "", defaultAddr, r.addr).Replace(c.command))
	tries := 5
	switch {
	case args[2] == "./explore":
		args, tries = append([]string{course.Program(r.bin, "explore")}, args[3:]...), 1
	case args[1] == "test":
		args = append([]string{"go", "test", "-count=1", "-timeout=1m"}, args[2:]...)
	}
	t.Run(c.command, func(t *testing.T) {
		prints := regexp.MustCompile(c.prints)
		for try := 1; ; try++ {
			cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
			cmd.Dir = dir
			out, err := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() == c.status && prints.Match(out) {
				return
			}
			require.Less(t, try, tries, "want exit status %d and %#q, got %v:\n%s", c.status, c.prints, err, out)
		}
	})
}

// serve starts the service of a "go run" command, and returns once it has printed
// a line that matches until.
func (r *reader) serve(t *testing.T, command, until string) (stop func()) {
	r.tried[command] = true
	args := strings.Fields(command)
	source, job := args[2:len(args)-1], args[len(args)-1]
	build := exec.CommandContext(t.Context(), "go", append([]string{"build", "-o", r.bin + string(filepath.Separator)}, source...)...)
	build.Dir = ".."
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	service := exec.CommandContext(ctx, course.Program(r.bin, "6_debugging"), "-addr", "127.0.0.1:0", job)
	stop = func() {
		cancel()
		assert.Error(t, service.Wait(), "only a kill ends it")
	}
	stdout, err := service.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, service.Start())

	lines := bufio.NewScanner(stdout)
	require.True(t, lines.Scan(), "%s printed no address", command)
	r.addr = strings.Split(lines.Text(), "/")[2]
	for wanted := regexp.MustCompile(until); !wanted.MatchString(lines.Text()); {
		require.True(t, lines.Scan(), "%s never printed %#q", command, until)
	}
	return stop
}
