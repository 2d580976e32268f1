package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/timeline"
)

// TestMain lets the test binary stand in for the lesson, and for a NATS server.
func TestMain(m *testing.M) {
	switch os.Getenv("ROLE") {
	case "lesson":
		main()
	case "server":
		config, err := server.ProcessConfigFile(os.Args[1])
		if err != nil {
			panic(err)
		}
		s, err := server.NewServer(config)
		if err != nil {
			panic(err)
		}
		s.ConfigureLogger()
		s.Start()
		s.WaitForShutdown()
	default:
		m.Run()
	}
}

type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

// start runs a program until it ends, or the test does.
func start(t testing.TB, program, role string, args ...string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), hang)
	p := &process{Cmd: exec.CommandContext(ctx, program, args...)}
	p.Env = append(os.Environ(), "ROLE="+role, "GORACE=atexit_sleep_ms=0")
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	t.Cleanup(func() {
		cancel()
		_ = p.Wait()
		if t.Failed() && role == "server" {
			t.Log(&p.stderr)
		}
	})
	require.NoError(t, p.Start())
	return p
}

func self(t testing.TB) string {
	path, err := os.Executable()
	require.NoError(t, err)
	return path
}

func startLesson(t testing.TB, args ...string) *process { return start(t, self(t), "lesson", args...) }

func (p *process) expect(t testing.TB, status int) *process {
	t.Helper()
	_ = p.Wait()
	require.Equal(t, status, p.ProcessState.ExitCode(), "exit status; standard error:\n%s", &p.stderr)
	return p
}

// urls returns those of the records that -out - printed.
func (p *process) urls(t testing.TB) (urls []string) {
	for line := range strings.Lines(p.stdout.String()) {
		var record struct{ URL, Error string }
		require.NoError(t, json.Unmarshal([]byte(line), &record))
		require.Empty(t, record.Error)
		urls = append(urls, record.URL)
	}
	return urls
}

func TestBuiltinSiteResumesOnItsNewPort(t *testing.T) {
	args := []string{"-state", filepath.Join(t.TempDir(), "new"), "-latency", "0", "-out", "-"}
	startLesson(t, append(args, "-max-pages", "30")...).expect(t, 0)

	p := startLesson(t, append(args, "-json")...).expect(t, 0)
	var summary timeline.Summary
	require.NoError(t, json.Unmarshal(p.stderr.Bytes(), &summary))
	assert.Equal(t, 70, summary.Pages)
	assert.Equal(t, 30, summary.Elsewhere)
	urls := p.urls(t)
	require.Len(t, urls, 100)
	start := slices.Min(urls) // its record need not come first
	for _, url := range urls {
		assert.True(t, strings.HasPrefix(url, start), "%s is not below %s", url, start)
	}

	p = startLesson(t, append(args, "-seed", "2")...).expect(t, 1)
	assert.Contains(t, p.stderr.String(), "it holds the crawl of -site default -pages 100 -seed 1, not")
}

func TestTemporaryStorageIsRemoved(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, dir)
	}
	startLesson(t, "-latency", "0").expect(t, 0)
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestRefusals(t *testing.T) {
	gone, stop := startBroker(t)
	stop()
	url := strings.Replace(gone.Remote.URLs, "//", "//me:secret@", 1)
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"-state", "-json"}, 2, "-state needs a folder"},
		{[]string{"-state", t.TempDir(), "-nats", url}, 2, "-state does not go with -nats"},
		{[]string{"-name", "x"}, 2, "-name needs -nats"},
		{[]string{"-nats", url + "x"}, 2, "want a URL"},
		{[]string{"-nats", url}, 1, "cannot connect to the broker at 127.0.0.1:"},
	} {
		said := startLesson(t, c.args...).expect(t, c.status).stderr.String()
		assert.Contains(t, said, c.want)
		assert.NotContains(t, said, "secret")
	}
}
