//go:build slow

package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/09_distributed/queue"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
)

const workers = 10 // the default of -workers

// A target is a site for processes to crawl while one of them is killed.
type target struct {
	*site.Server
	url   string
	pages int
}

func listen(t *testing.T, pages int, latency time.Duration) target {
	server := site.NewServer(builtin(t, "default", pages, latency))
	url, stop, err := server.Listen("127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(stop)
	return target{server, url, pages}
}

func (v target) await(t *testing.T, pages int) {
	require.Eventually(t, func() bool { return v.Stats().Pages >= pages }, hang, time.Millisecond)
}

// kill is kill -9. The process must still have been at work.
func (p *process) kill(t *testing.T) {
	require.NoError(t, p.Process.Kill())
	require.Error(t, p.Wait())
}

// check demands the whole site once from each process, and few repeats.
func (v target) check(t *testing.T, inFlight int, processes ...*process) {
	var want []string
	for n := range v.pages {
		want = append(want, v.url+site.Path(n)[1:])
	}
	slices.Sort(want)
	for _, p := range processes {
		require.Equal(t, want, slices.Sorted(slices.Values(p.expect(t, 0).urls(t))))
	}
	repeats := v.Stats().Requests - v.pages
	t.Logf("%d pages were fetched again", repeats)
	assert.LessOrEqual(t, repeats, inFlight)
}

func TestKillAWorker(t *testing.T) {
	v := listen(t, 600, 20*time.Millisecond)
	remote, _ := startBroker(t)
	args := []string{"-url", v.url, "-nats", remote.Remote.URLs, "-out", "-"}
	doomed := startLesson(t, args...)
	v.await(t, 50)
	late := startLesson(t, args...)
	v.await(t, 200)
	doomed.kill(t)
	v.check(t, workers, late)
}

// With no latency, the server's last acknowledgements never reach the disk.
func TestKillTheLoneProcess(t *testing.T) {
	v, dir := listen(t, 6000, 0), t.TempDir()
	args := []string{"-url", strings.Replace(v.url, "//", "//me:secret@", 1), "-state", dir, "-out", "-"}
	for _, pages := range []int{1, 1500, 3000} {
		p := startLesson(t, args...)
		v.await(t, pages)
		p.kill(t)
	}
	v.check(t, 3*workers, startLesson(t, args...))

	require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		assert.NotContains(t, string(data), "secret", path)
		return err
	}))
}

func TestResumeWaitsForNoDeadline(t *testing.T) {
	v, dir := listen(t, 100, 50*time.Millisecond), t.TempDir()
	p := startLesson(t, "-url", v.url, "-state", dir)
	v.await(t, 50)
	p.kill(t)

	options = queue.Options{Dir: dir, AckWait: never}
	assert.Len(t, together(t, 1, lesson.Config{Start: v.url})[0].pages, v.pages)
}

func TestPageSlowerThanTheDeadline(t *testing.T) {
	options, _ = startBroker(t)
	options.AckWait = time.Second
	w := newWitness(star(3))
	var asked atomic.Int32 // the witness would miss a request that the end of the crawl cuts off
	w.before = func(req *http.Request) {
		if req.URL.Path == "/p/2" {
			asked.Add(1)
			time.Sleep(3 * options.AckWait)
		}
	}
	config := w.config()
	config.Workers = 1 // so that a task which came back would go to the other process
	require.NoError(t, w.outcome(together(t, 2, config)[0]).Complete())
	assert.EqualValues(t, 1, asked.Load())
}

func TestTenThousandLinks(t *testing.T) {
	options, _ = startBroker(t)
	w := newWitness(star(10_000))
	require.NoError(t, w.outcome(together(t, 2, w.config())[0]).Complete())
}

func TestRetries(t *testing.T) {
	options = queue.Options{}
	w := newWitness(builtin(t, "flaky", 50, 0))
	require.NoError(t, w.outcome(together(t, 1, w.config())[0]).Complete())
}

// These are 100 crawls, with 250 cuts.
func TestManyPowerCuts(t *testing.T) {
	for seed := range 100 {
		keep := []keeper{inLesson, onServer}[seed%2]
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { powerCuts(t, keep, uint64(100+seed), 1+seed/2%4) })
	}
}
