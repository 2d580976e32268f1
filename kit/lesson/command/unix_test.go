//go:build unix

package command

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASignalKeepsEveryFinishedPage(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		stalled := make(chan struct{})
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/stall" {
				close(stalled)
				<-r.Context().Done()
			}
			fmt.Fprint(w, "<!doctype html><a href=/a></a><a href=/stall></a><a href=/never>")
		}))
		defer server.Close()
		out := filepath.Join(t.TempDir(), "out")
		p := prepare(t, "serial", "-url", server.URL, "-out", out, "-json")
		require.NoError(t, p.Start())
		<-stalled
		require.NoError(t, p.Process.Signal(signal))

		s := summary(t, &p.expect(t, 130).stdout)
		assert.Equal(t, "interrupted", s.Stopped)
		assert.Zero(t, s.Failed)
		assert.Regexp(t, `^(\{.*"status":200.*\}\n){2}$`, read(t, out))
	}
}

func TestASecondSignalEndsALessonThatWillNot(t *testing.T) {
	p := prepare(t, "deaf")
	lines := bufio.NewScanner(p.start(t))
	for range 2 {
		require.True(t, lines.Scan())
		require.NoError(t, p.Process.Signal(os.Interrupt))
	}
	p.expect(t, 130)
}

func TestASecondSIGTERMLosesNothing(t *testing.T) {
	p := prepare(t, "slow", "-json")
	lines := bufio.NewScanner(p.start(t))
	for range 2 {
		require.True(t, lines.Scan())
		require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	}
	lines.Scan()
	assert.Contains(t, lines.Text(), `"stopped":"interrupted"`)
	p.expect(t, 130)
}

func TestAFullDiskStopsTheCrawlAndLeavesWholeLines(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	p := prepare(t, "serial", "-latency", "0", "-out", out)
	p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 1 && exec "$@"`, "sh"}, p.Args...)
	require.NoError(t, p.Start())
	assert.Contains(t, p.expect(t, 1).stderr.String(), "file too large")
	assert.Regexp(t, `^(\{.*\}\n){5,20}$`, read(t, out))
}

func TestOneSignalEndsADeadlock(t *testing.T) {
	t.Parallel()
	p := prepare(t, "deadlocked", "-latency", "0", "-max-stall", "24h", "-v", "-out", "-")
	require.True(t, bufio.NewScanner(p.start(t)).Scan(), "the first page is saved")
	require.NoError(t, p.Process.Signal(os.Interrupt))
	assert.Regexp(t, `(?s)Stalled.*titles <- .*interrupted`, p.expect(t, 130).stderr.String())
}

func TestEveryFileReportsAFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	for _, flag := range []string{"-out", "-html", "-timeline", "-trace"} {
		assert.Contains(t, run(t, 1, "-latency", "0", flag, "/dev/full").stderr.String(), "/dev/full: no space left", flag)
	}
}
