//go:build slow

package main

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/09_distributed/broker"
	"example.com/spiderlab/09_distributed/queue"
)

// The stream and its consumer each elect their own leader.
func TestLoseTheLeader(t *testing.T) {
	for _, of := range []string{"stream", "consumer"} {
		t.Run(of, func(t *testing.T) { loseTheLeader(t, of) })
	}
}

func loseTheLeader(t *testing.T, of string) {
	servers, urls := startCluster(t, t.TempDir())
	v := listen(t, 1000, 30*time.Millisecond)
	args := []string{"-url", v.url, "-nats", urls, "-out", "-"}
	first, second := startLesson(t, args...), startLesson(t, args...)
	v.await(t, 100)

	js := connect(t, urls)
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

// These are 3 crawls, with 6 cuts of all the servers' power.
func TestCutTheClustersPower(t *testing.T) {
	for seed := range 3 {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { powerCuts(t, onCluster, uint64(seed), 1+seed) })
	}
}

// The servers keep their files whole here, which a crawler cannot know.
func TestACrawlerThatOutlivesItsClusterStopsAndLosesNoWork(t *testing.T) {
	servers, urls := startCluster(t, t.TempDir())
	v := listen(t, 600, 20*time.Millisecond)
	args := []string{"-url", v.url, "-nats", urls, "-out", "-"}
	p := startLesson(t, args...)
	v.await(t, 200)
	for _, server := range servers {
		require.NoError(t, server.Process.Signal(os.Interrupt))
	}
	for _, server := range servers {
		_ = server.Wait()
	}
	for _, server := range servers {
		start(t, self(t), "server", server.Args[1])
	}
	assert.Contains(t, p.expect(t, 1).stderr.String(), "run the command again")
	v.check(t, 3*workers, startLesson(t, args...))

	var names []string
	for name := range connect(t, urls).StreamNames(t.Context()).Name() {
		names = append(names, name)
	}
	assert.Regexp(t, `^(spiderlab-\w+-\d+-\w+ ?){3}$`, strings.Join(names, " "), "only the new streams are left")
}

func TestProcessesThatStartTogetherShareOneCrawl(t *testing.T) {
	defer onCluster(t, t.TempDir())()
	options.AckWait = never
	w := newWitness(builtin(t, "default", 100, 0))
	config := w.config()
	for _, config.MaxPages = range []int{30, 100} { // a new crawl, and a resume
		for _, r := range together(t, 4, config) {
			assert.Len(t, r.pages, config.MaxPages)
		}
	}
	assert.Len(t, w.requests, 100)
}

func TestAClusterWithoutAMajorityIsNamed(t *testing.T) {
	servers, urls := startCluster(t, t.TempDir())
	options = queue.Options{Remote: broker.Remote{URLs: urls}}
	config := newWitness(star(3)).config()
	together(t, 1, config)
	servers["a"].kill(t)
	servers["b"].kill(t)
	assert.ErrorContains(t, run(t.Context(), config).err, "has no leader")
}

func TestAMoveThatWasCutShortLosesNoWork(t *testing.T) {
	defer onCluster(t, t.TempDir())()
	w := newWitness(star(3))
	together(t, 1, w.config())

	js := connect(t, options.Remote.URLs)
	name, err := js.StreamNameBySubject(t.Context(), "spiderlab.*.urls.x")
	require.NoError(t, err)
	_, err = js.CreateStream(t.Context(), jetstream.StreamConfig{Name: strings.Replace(name, "-urls", "-1-urls", 1)})
	require.NoError(t, err)
	require.NoError(t, w.outcome(together(t, 1, w.config())[0]).Complete())
}

func TestResumeWhileAServerIsDown(t *testing.T) {
	servers, urls := startCluster(t, t.TempDir())
	v := listen(t, 100, 0)
	args := []string{"-url", v.url, "-nats", urls, "-out", "-"}
	startLesson(t, append(args, "-max-pages", "30")...).expect(t, 0)

	// The server takes with it a consumer that somebody was reading from.
	js := connect(t, urls)
	name, err := js.StreamNameBySubject(t.Context(), "spiderlab.*.urls.x")
	require.NoError(t, err)
	reader, err := js.CreateConsumer(t.Context(), name, jetstream.ConsumerConfig{AckPolicy: jetstream.AckNonePolicy, Replicas: 1})
	require.NoError(t, err)
	servers[reader.CachedInfo().Cluster.Leader].kill(t)

	p := startLesson(t, args...)
	v.check(t, 0, p)
	assert.NotContains(t, p.stderr.String(), "has moved")
}

// startCluster starts three servers with their folders in dir, and returns them by name.
func startCluster(t *testing.T, dir string) (servers map[string]*process, urls string) {
	// Three ports for clients, and three for each other. They are below those that
	// the system gives to outgoing connections, so that none is taken meanwhile.
	var addrs []string
	for port := 10_000 + rand.N(20_000); len(addrs) < 6; port++ {
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			addrs = append(addrs, listener.Addr().String())
			require.NoError(t, listener.Close())
		}
	}
	servers = map[string]*process{}
	for i, name := range []string{"a", "b", "c"} {
		config := filepath.Join(t.TempDir(), "server.conf")
		require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `
			server_name: %s
			listen: %q
			jetstream { store_dir: %q }
			cluster { name: test, listen: %q, routes: ["nats://%s", "nats://%s", "nats://%s"] }`,
			name, addrs[i], filepath.Join(dir, name), addrs[3+i], addrs[3], addrs[4], addrs[5]), 0o600))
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

func onCluster(t *testing.T, dir string) (stop func()) {
	servers, urls := startCluster(t, dir)
	options = queue.Options{Remote: broker.Remote{URLs: urls}, AckWait: time.Second}
	return func() {
		for _, server := range servers {
			server.kill(t)
		}
	}
}
