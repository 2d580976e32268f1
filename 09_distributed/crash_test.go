//go:build slow

package main

import (
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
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

// The stream and its consumer each elect their own leader.
func TestLoseTheLeader(t *testing.T) {
	for _, of := range []string{"stream", "consumer"} {
		t.Run(of, func(t *testing.T) { loseTheLeader(t, of) })
	}
}

func loseTheLeader(t *testing.T, of string) {
	servers, urls := startCluster(t)
	v := listen(t, 1000, 30*time.Millisecond)
	args := []string{"-url", v.url, "-nats", urls, "-out", "-"}
	first, second := startLesson(t, args...), startLesson(t, args...)
	v.await(t, 100)

	conn, err := nats.Connect(urls)
	require.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	name, err := js.StreamNameBySubject(t.Context(), "spiderlab.*.urls.x")
	require.NoError(t, err)
	stream, err := js.Stream(t.Context(), name)
	require.NoError(t, err)
	consumer, err := stream.Consumer(t.Context(), "workers")
	require.NoError(t, err)
	require.Equal(t, 3, stream.CachedInfo().Config.Replicas)
	leaders := map[string]string{"stream": stream.CachedInfo().Cluster.Leader, "consumer": consumer.CachedInfo().Cluster.Leader}

	require.Less(t, v.Stats().Pages, v.pages, "the crawl is over too soon")
	servers[leaders[of]].kill(t)
	v.check(t, 2*workers, first, second)
}

// The crawler keeps its power, gives up, and is run again. Now and then NATS
// cannot put its cluster together again, and that must be an error.
func TestCutTheClustersPower(t *testing.T) {
	finished := 0
	defer func() { assert.Positive(t, finished) }()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			dice := rand.New(rand.NewPCG(seed, 0))
			servers, urls := startCluster(t)
			store := func(name string) string { return filepath.Join(filepath.Dir(servers[name].Args[1]), "jetstream") }
			v := listen(t, 600, 20*time.Millisecond)
			args := []string{"-url", v.url, "-nats", urls, "-out", "-"}
			p := startLesson(t, args...)
			moments := map[string][]image{}
			for _, pages := range []int{50, 100, 150, 200} {
				v.await(t, pages)
				for name := range servers {
					moments[name] = append(moments[name], takeImage(store(name)))
				}
			}
			for _, server := range servers {
				server.kill(t)
			}
			time.Sleep(time.Second) // the power is out
			for _, name := range slices.Sorted(maps.Keys(servers)) {
				mixMoments(dice, moments[name]).restore(t, store(name))
				start(t, self(t), "server", servers[name].Args[1])
			}
			p.expect(t, 1)
			if p = startLesson(t, args...); p.Wait() != nil {
				assert.Contains(t, p.expect(t, 1).stderr.String(), "gave up on the broker")
				t.Log(&p.stderr)
				return
			}
			v.check(t, math.MaxInt, p)
			finished++
		})
	}
}

func TestResumeWhileAServerIsDown(t *testing.T) {
	servers, urls := startCluster(t)
	v := listen(t, 100, 0)
	args := []string{"-url", v.url, "-nats", urls, "-out", "-"}
	startLesson(t, append(args, "-max-pages", "30")...).expect(t, 0)
	servers["a"].kill(t)
	v.check(t, 0, startLesson(t, args...))
}

// startCluster starts three servers, and returns them by name.
func startCluster(t *testing.T) (servers map[string]*process, urls string) {
	var addrs [6]string // three for clients, and three for each other
	var listeners []net.Listener
	for i := range addrs {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		addrs[i], listeners = listener.Addr().String(), append(listeners, listener)
	}
	for _, listener := range listeners {
		require.NoError(t, listener.Close())
	}
	servers = map[string]*process{}
	for i, name := range []string{"a", "b", "c"} {
		dir := t.TempDir()
		config := filepath.Join(dir, "server.conf")
		require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `
			server_name: %s
			listen: %q
			jetstream { store_dir: %q }
			cluster { name: test, listen: %q, routes: ["nats://%s", "nats://%s", "nats://%s"] }`,
			name, addrs[i], dir, addrs[3+i], addrs[3], addrs[4], addrs[5]), 0o600))
		servers[name] = start(t, self(t), "server", config)
	}
	for _, addr := range addrs[:3] {
		require.Eventually(t, func() bool {
			conn, err := nats.Connect(addr)
			conn.Close()
			return err == nil
		}, hang, 10*time.Millisecond)
	}
	return servers, strings.Join(addrs[:3], ",")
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
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { powerCuts(t, uint64(100+seed), 1+seed/2%4) })
	}
}
