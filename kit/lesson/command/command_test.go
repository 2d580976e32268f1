// Package command tests what every lesson does as a program: flags, output,
// signals and exit status. The test binary stands in for the lesson.
package command

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/timeline"
)

func TestMain(m *testing.M) {
	crawls := map[string]lesson.Crawl{
		"serial": serial, "deadlocked": deadlocked, "paced": paced, "repeating": repeating,
		"slow": slowToStop(100 * time.Millisecond), "deaf": slowToStop(time.Hour),
	}
	if crawl, ok := crawls[os.Getenv("LESSON")]; ok {
		lesson.Main(crawl, lesson.Serial)
		return
	}
	m.Run()
}

func serial(ctx context.Context, job *lesson.Job) {
	seen := map[string]bool{job.Start: true}
	for backlog := []string{job.Start}; len(backlog) > 0; backlog = backlog[1:] {
		page := job.Visit(ctx, backlog[0])
		job.Save(page)
		for _, link := range page.Links {
			if !seen[link] {
				seen[link] = true
				backlog = append(backlog, link)
			}
		}
	}
}

func deadlocked(ctx context.Context, job *lesson.Job) {
	page, titles := job.Visit(ctx, job.Start), make(chan string)
	job.Save(page)
	titles <- page.Title
}

func repeating(ctx context.Context, job *lesson.Job) {
	for range 3 {
		job.Save(job.Visit(ctx, job.Start))
	}
}

// slowToStop returns a crawl that takes d to end once it is cancelled.
func slowToStop(d time.Duration) lesson.Crawl {
	return func(ctx context.Context, _ *lesson.Job) {
		fmt.Println("started")
		<-ctx.Done()
		fmt.Println("cancelled")
		time.Sleep(d)
	}
}

// A process is a lesson, ready to start.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func prepare(t *testing.T, crawl string, args ...string) *process {
	self, err := os.Executable()
	require.NoError(t, err)
	p := &process{Cmd: exec.CommandContext(t.Context(), self, args...)}
	p.Env = append(os.Environ(), "LESSON="+crawl, "GORACE=atexit_sleep_ms=0")
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	return p
}

// start starts p, and returns its standard output as a pipe.
func (p *process) start(t *testing.T) io.ReadCloser {
	p.Stdout = nil
	pipe, err := p.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, p.Start())
	return pipe
}

func (p *process) expect(t *testing.T, status int) *process {
	t.Helper()
	_ = p.Wait()
	require.Equal(t, status, p.ProcessState.ExitCode(), "exit status; standard error:\n%s", &p.stderr)
	return p
}

func run(t *testing.T, status int, args ...string) *process {
	t.Helper()
	p := prepare(t, "serial", args...)
	require.NoError(t, p.Start())
	return p.expect(t, status)
}

func summary(t *testing.T, text *bytes.Buffer) (s timeline.Summary) {
	require.NoError(t, json.Unmarshal(text.Bytes(), &s), "%s", text)
	return s
}

// serve serves pages by path. A page of "-> /path" redirects.
func serve(t *testing.T, pages map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, ok := pages[r.URL.Path]
		if to, moved := strings.CutPrefix(page, "-> "); moved {
			http.Redirect(w, r, to, http.StatusFound)
		} else if ok {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprint(w, page)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func read(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(data)
}

func TestWrongUsageGetsOneLine(t *testing.T) {
	for args, want := range map[string]string{
		"-workers 0":                     "from 1 to",
		"-workers ten":                   "whole number",
		"-latency 50":                    "with its unit",
		"-site narrow":                   "choose from default",
		"-nope":                          "not defined: -nope",
		"127.0.0.1":                      "only flags",
		"-url ftp://127.0.0.1/":          "-url",
		"-url=":                          "-url",
		"-url 127.0.0.1:1 -pages 5":      "does not go with -url",
		"-out -json":                     "needs a file's name",
		"-out a.jsonl -html ./a.jsonl":   "same file",
		"-url http://me:secret@[::1":     "-url",
		"-v http://me:secret@127.0.0.1/": "only flags",
	} {
		p := run(t, 2, strings.Fields(args)...)
		assert.Contains(t, p.stderr.String(), want)
		assert.NotContains(t, p.stderr.String(), "secret")
		assert.Equal(t, 1, strings.Count(p.stderr.String(), "\n"), args)
		assert.Empty(t, p.stdout.String())
	}
	assert.Contains(t, run(t, 0, "-h").stdout.String(), "-max-pages N")
}

func TestSummaryAndFiles(t *testing.T) {
	dir := t.TempDir()
	out, html, trace := filepath.Join(dir, "out"), filepath.Join(dir, "html"), filepath.Join(dir, "trace")
	require.NoError(t, os.WriteFile(out, bytes.Repeat([]byte("old\n"), 1000), 0o666))
	p := run(t, 0, "-pages", "6", "-latency", "1ms", "-workers", "3", "-json", "-out", out, "-html", html, "-trace", trace)

	s := summary(t, &p.stdout)
	assert.Equal(t, "command", s.Lesson)
	assert.Equal(t, []int{6, 0, 1, 1}, []int{s.Pages, s.Failed, s.PeakInFlight, s.PeakGoroutines})
	assert.InDelta(t, 6*time.Millisecond, time.Duration(s.Floor), float64(10*time.Microsecond))
	assert.GreaterOrEqual(t, s.Latency, s.Floor)
	assert.GreaterOrEqual(t, s.Elapsed, s.Latency)
	assert.Empty(t, s.Stopped)
	assert.Contains(t, p.stderr.String(), "-workers does not apply")

	assert.Regexp(t, `^(\{"url":"http://127[^"]+","status":200,"title":"Page \d"\}\n){6}$`, read(t, out))
	assert.Contains(t, read(t, html), "/p/5")
	assert.Contains(t, read(t, trace), "/p/5")
}

func TestOnlyAWholeSiteHasAFloor(t *testing.T) {
	assert.Contains(t, run(t, 0, "-latency", "0", "-json").stdout.String(), `"floor_ms":0`)
	part := run(t, 0, "-latency", "1ms", "-max-pages", "3").stdout.String()
	assert.Contains(t, part, "only 3 of its 100 pages")
	assert.NotContains(t, part, "floor")
}

func TestMaxPages(t *testing.T) {
	s := summary(t, &run(t, 0, "-pages", "1_000_000", "-latency", "0", "-max-pages", "7", "-json").stdout)
	assert.Equal(t, 7, s.Pages)
	assert.Contains(t, s.Stopped, "-max-pages")

	url := serve(t, map[string]string{"/robots.txt": "User-agent: *\nDisallow: /no", "/": "<a href=/a></a><a href=/no>", "/a": ""})
	s = summary(t, &run(t, 0, "-url", url, "-max-pages", "2", "-json").stdout)
	assert.Equal(t, []int{2, 1}, []int{s.Pages, s.Barred})
	assert.Empty(t, s.Stopped, "a crawl that just fits was not stopped")
}

func TestTheStartPageIsSavedOnceUnderItsFinalName(t *testing.T) {
	url := serve(t, map[string]string{"/": "-> /en", "/en": "-> /en/", "/en/": "<a href=/></a><a href=/en></a><a href=.></a><a href=gone>"})
	p := run(t, 0, "-url", url, "-out", "-", "-json")
	assert.Equal(t, []string{`{"url":"/en/","status":200,"title":""}`, `{"url":"/en/gone","status":404,"title":"","error":"404 Not Found"}`, ""},
		strings.Split(strings.ReplaceAll(p.stdout.String(), url, ""), "\n"))
	assert.Equal(t, 1, summary(t, &p.stderr).Failed)
}

func TestPerHostReachesTheClient(t *testing.T) {
	proxy := serve(t, map[string]string{"/robots.txt": "User-agent: *\nCrawl-delay: 0.05", "/": "<a href=/a>", "/a": ""})
	// Not a loopback address, yet the same server even if the proxy were ignored.
	p := prepare(t, "serial", "-url", strings.Replace(proxy, "127.0.0.1", "0.0.0.0", 1), "-per-host", "3", "-json")
	p.Env = append(p.Env, "HTTP_PROXY="+proxy, "http_proxy="+proxy, "NO_PROXY=", "no_proxy=")
	require.NoError(t, p.Start())
	s := summary(t, &p.expect(t, 0).stdout)
	assert.Equal(t, []int{2, 3}, []int{s.Pages, s.PerHost})
}

func TestOutputIsPlainAndHasNoCredentials(t *testing.T) {
	url := serve(t, map[string]string{"/": "<title>a\x1b[2J\u009b\u202eb</title>"})
	p := run(t, 0, "-url", strings.Replace(url, "//", "//me:secret@", 1), "-v", "-out", "-")
	assert.Contains(t, p.stdout.String(), `"a\u001b[2J\u009b\u202eb"`)
	assert.Contains(t, p.stderr.String(), "a�[2J��b")
	assert.NotContains(t, p.stdout.String()+p.stderr.String(), "secret")
}

func TestAFailedStartDestroysNothing(t *testing.T) {
	dir := t.TempDir()
	kept, absent := filepath.Join(dir, "kept"), filepath.Join(dir, "absent")
	for _, flags := range [][]string{{"-out", kept, "-html", absent}, {"-out", absent, "-html", kept, "-json"}} {
		require.NoError(t, os.WriteFile(kept, []byte("earlier work"), 0o666))
		p := run(t, 1, append(flags, "-url", serve(t, nil))...)
		assert.Contains(t, p.stderr.String(), "404")
		assert.Equal(t, "earlier work", read(t, kept))
		assert.NoFileExists(t, absent)
	}
}

func TestAnUnwritableFileIsReportedBeforeTheCrawl(t *testing.T) {
	file := filepath.Join(t.TempDir(), "no", "such")
	p := run(t, 1, "-v", "-html", file)
	assert.Contains(t, p.stderr.String(), file)
	assert.Empty(t, p.stdout.String())
}

func TestAClosedPipeEndsTheCrawlQuietly(t *testing.T) {
	p := prepare(t, "serial", "-pages", "100000", "-latency", "0", "-out", "-")
	require.NoError(t, p.start(t).Close())
	assert.Empty(t, p.expect(t, 0).stderr.String())
}

func TestASecondRunCannotWriteTheSameFile(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	first := prepare(t, "deaf", "-out", out)
	require.True(t, bufio.NewScanner(first.start(t)).Scan(), "started")
	assert.Contains(t, run(t, 1, "-out", out).stderr.String(), "in use by another run")

	require.NoError(t, first.Process.Kill())
	_ = first.Wait()
	run(t, 0, "-latency", "0", "-out", out)
}

func TestSavingAPageTwiceFails(t *testing.T) {
	p := prepare(t, "repeating", "-pages", "1", "-latency", "0")
	require.NoError(t, p.Start())
	assert.Contains(t, p.expect(t, 1).stderr.String(), "2 records too many")
	assert.NotContains(t, p.stdout.String(), "Bound by")
}

func TestALongRetryAfterStopsTheCrawl(t *testing.T) {
	var refused atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/p") {
			refused.Add(1)
			w.Header().Set("Retry-After", "120")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, "<!doctype html><a href=/p1></a><a href=/p2></a><a href=/p3>")
	}))
	defer server.Close()
	p := run(t, 1, "-url", server.URL, "-out", "-")
	assert.Regexp(t, `Retry-After.*2m0s`, p.stderr.String())
	assert.EqualValues(t, 1, refused.Load())
	assert.Equal(t, 1, strings.Count(p.stdout.String(), "\n"), "only the start page has a record")
}

func TestADeadlockIsExplainedAndDrawn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out, html, story := filepath.Join(dir, "out"), filepath.Join(dir, "html"), filepath.Join(dir, "timeline")
	p := prepare(t, "deadlocked", "-latency", "0", "-max-stall", "300ms", "-json", "-out", out, "-html", html, "-timeline", story)
	require.NoError(t, p.Start())
	said := p.expect(t, 1).stderr.String()
	assert.Regexp(t, `(?s)^Stalled after 1 saved page.*command_test.go:\d+: 1 goroutine is waiting to send\s+titles <- `, said)
	assert.Equal(t, 1, strings.Count(said, "Stalled"))
	assert.Regexp(t, `^stalled: .* at command_test.go:\d+$`, summary(t, &p.stdout).Stopped)
	assert.Contains(t, read(t, out), "Page 0")
	assert.Contains(t, read(t, html), "command_test.go:")
	assert.Contains(t, read(t, story), "command_test.go:")
}

func TestASlowServerIsNoDeadlock(t *testing.T) {
	t.Parallel()
	assert.Empty(t, run(t, 0, "-site", "large", "-pages", "1", "-latency", "1s", "-max-stall", "100ms").stderr.String())
}

func TestASlowReaderIsNoDeadlock(t *testing.T) {
	t.Parallel()
	url := serve(t, map[string]string{"/": "<title>" + strings.Repeat("long ", 20_000) + "</title>"})
	p := prepare(t, "serial", "-url", url, "-out", "-", "-json", "-max-stall", "100ms")
	pipe := p.start(t)
	time.Sleep(time.Second) // the record is more than a pipe holds
	_, err := io.Copy(io.Discard, pipe)
	require.NoError(t, err)
	assert.Equal(t, 1, summary(t, &p.expect(t, 0).stderr).Pages)
}
