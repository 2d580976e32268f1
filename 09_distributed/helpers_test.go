package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/09_distributed/broker"
	"example.com/spiderlab/09_distributed/queue"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

// A broker needs sockets, so these tests run in real time. None asserts that
// something is quick: a deadline that must not be waited for is set to never.
const (
	never = 24 * time.Hour
	hang  = 2 * time.Minute // a test that takes this long is stuck

	shortAckWait = 200 * time.Millisecond // where the deadline must pass, and a repeated fetch does no harm
)

// startBroker returns options for a server that lasts as long as the test.
func startBroker(t testing.TB) (_ queue.Options, stop func()) { return startBrokerIn(t, "", 0) }

func startBrokerIn(t testing.TB, dir string, port int) (_ queue.Options, stop func()) {
	server, err := broker.Start(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}, dir, "a server's crawls")
	require.NoError(t, err)
	stop = sync.OnceFunc(func() { require.NoError(t, server.Stop(false)) })
	t.Cleanup(stop)
	return queue.Options{Remote: broker.Remote{URLs: server.URL()}, AckWait: never}, stop
}

func connect(t *testing.T, urls string) jetstream.JetStream {
	conn, err := nats.Connect(urls)
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	return js
}

// places returns a way for each place in which a crawl outlasts a run.
func places(t *testing.T) map[string]queue.Options {
	remote, _ := startBroker(t)
	return map[string]queue.Options{"nats": remote, "state": {Dir: t.TempDir(), AckWait: never}}
}

func builtin(t testing.TB, name string, pages int, latency time.Duration) *site.Site {
	s, err := site.New(site.Options{Name: name, Pages: pages, Latency: latency, Seed: 1})
	require.NoError(t, err)
	return s
}

// graph is site.Graph without the waits.
func graph(name string, links [][]int) *site.Site {
	return &site.Site{Name: name, Pages: len(links), Page: func(n int) site.Page {
		return site.Page{Title: site.Path(n), Links: links[n]}
	}}
}

func star(links int) *site.Site {
	all := make([][]int, 1+links)
	for n := range links {
		all[0] = append(all[0], 1+n)
	}
	return graph("a star", all)
}

// A result is what one run of the lesson saved and said.
type result struct {
	pages   []web.Page
	summary timeline.Summary
	err     error
}

// run runs the lesson once, with the options that are set.
func run(ctx context.Context, config lesson.Config) (r result) {
	ctx, cancel := context.WithTimeoutCause(ctx, hang, errors.New("the crawl hangs"))
	defer cancel()
	var mu sync.Mutex
	config.Workers, config.MaxPages = cmp.Or(config.Workers, 4), cmp.Or(config.MaxPages, math.MaxInt)
	config.Save = func(page web.Page) error {
		mu.Lock()
		defer mu.Unlock()
		r.pages = append(r.pages, page)
		return nil
	}
	whole, err := lesson.Run(ctx, crawl, config)
	r.summary, r.err = whole.Summary, err
	return r
}

// together makes n runs at once, each of which must succeed.
func together(t *testing.T, n int, config lesson.Config) []result {
	t.Helper()
	results := make([]result, n)
	var runs sync.WaitGroup
	for i := range results {
		runs.Go(func() { results[i] = run(t.Context(), config) })
	}
	runs.Wait()
	for _, r := range results {
		require.NoError(t, r.err)
	}
	return results
}

// A witness serves a site in memory, and notes the requests of every run.
type witness struct {
	site   *site.Site
	server *site.Server
	before func(*http.Request) // if set, it may hold a request up

	mu       sync.Mutex
	requests []lessontest.Request
}

func newWitness(s *site.Site) *witness { return &witness{site: s, server: site.NewServer(s)} }

func (w *witness) config() lesson.Config {
	return lesson.Config{Start: lessontest.Origin + "/", Web: web.Options{Transport: w, Retries: w.site.Retries}}
}

func (w *witness) RoundTrip(req *http.Request) (*http.Response, error) {
	if w.before != nil {
		w.before(req)
	}
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	w.mu.Lock()
	w.requests = append(w.requests, lessontest.Request{Path: req.URL.Path})
	w.mu.Unlock()
	return w.server.RoundTrip(req)
}

// outcome is for the shared suite to judge: all requests, and one run's records.
func (w *witness) outcome(r result) *lessontest.Outcome {
	o := &lessontest.Outcome{
		Trial:    lessontest.Trial{Site: w.site},
		Requests: slices.Clone(w.requests), PeakInFlight: w.server.Stats().PeakInFlight,
	}
	for _, page := range r.pages {
		o.Saves = append(o.Saves, lessontest.Save{Page: page})
	}
	return o
}

// requireEveryPageOnce checks one run's output, however often pages were fetched.
func requireEveryPageOnce(t *testing.T, s *site.Site, r result) {
	t.Helper()
	var want, got []string
	for n := range s.Pages {
		want = append(want, site.Path(n)+" "+s.Page(n).Title)
	}
	for _, page := range r.pages {
		_, _, path := weburl.Split(page.URL)
		got = append(got, path+" "+page.Title)
	}
	require.ElementsMatch(t, want, got)
}
