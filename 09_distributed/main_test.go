package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/09_distributed/queue"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

func TestEveryPageOnce(t *testing.T) {
	unretried := builtin(t, "flaky", 31, 0)
	unretried.Retries = 0
	sites := []*site.Site{
		graph("a single page", [][]int{{}}),
		graph("a diamond", [][]int{{1, 2}, {3}, {3}, {}}),
		graph("self-links", [][]int{{0, 1, 1}, {1, 1}}),
		graph("a cycle", [][]int{{1}, {2}, {0, 1}}),
		builtin(t, "chain", 12, time.Millisecond), builtin(t, "default", 100, time.Millisecond), unretried,
	}
	remote, _ := startBroker(t)
	for _, s := range sites {
		remote.Name = s.Name // one server, and one start URL
		for processes, where := range map[int]queue.Options{1: {}, 3: remote} {
			t.Run(fmt.Sprint(s.Name, "/", processes), func(t *testing.T) {
				options = where
				w, fetched := newWitness(s), 0
				for _, r := range together(t, processes, w.config()) {
					o := w.outcome(r)
					o.Workers = 4 * processes
					require.NoError(t, o.Complete())
					require.NoError(t, o.WithinBound(lesson.Bounded))
					fetched += r.summary.Pages
				}
				assert.Equal(t, s.Pages, fetched, "the sum of the summaries")
			})
		}
	}
}

// Pages are answered only once every worker of every process has asked for one.
func TestEveryWorkerGetsATask(t *testing.T) {
	options, _ = startBroker(t)
	w, full := newWitness(star(12)), make(chan struct{})
	var asked atomic.Int32
	w.before = func(req *http.Request) {
		if req.URL.Path == "/" {
			return
		}
		if asked.Add(1) == 12 {
			close(full)
		}
		select {
		case <-full:
		case <-req.Context().Done():
		}
	}
	for _, r := range together(t, 3, w.config()) {
		assert.Equal(t, 4, r.summary.PeakInFlight)
	}
}

// Pages are held until the limit is reached, and then long enough to pass it.
func TestPerHostHoldsForTheWholeCrawl(t *testing.T) {
	const limit = 3
	options, _ = startBroker(t)
	w, full := newWitness(star(12)), make(chan struct{})
	var asked, held atomic.Int32
	w.before = func(req *http.Request) {
		if req.URL.Path == "/" {
			return
		}
		assert.LessOrEqual(t, held.Add(1), int32(limit), "requests at once")
		defer held.Add(-1)
		if asked.Add(1) == limit {
			time.AfterFunc(50*time.Millisecond, func() { close(full) })
		}
		select {
		case <-full:
		case <-req.Context().Done():
		}
	}
	config := w.config()
	config.Start, config.Web.PerHost = "http://site.test/", limit // loopback has no limit
	for _, r := range together(t, 3, config) {
		assert.Len(t, r.pages, 13)
	}
}

func TestCancelAndResume(t *testing.T) {
	for name, where := range places(t) {
		t.Run(name, func(t *testing.T) {
			options = where
			w := newWitness(builtin(t, "default", 60, 0))
			for _, pages := range []int32{0, 1, 20} {
				// After so many pages all requests hang, and the one that
				// leaves no worker free cancels the run.
				ctx, cancel := context.WithCancel(t.Context())
				var asked atomic.Int32
				w.before = func(req *http.Request) {
					n := asked.Add(1)
					if n == pages+4 || pages == 0 {
						cancel()
					}
					if n > pages {
						<-req.Context().Done()
					}
				}
				r := run(ctx, w.config())
				cancel()
				require.ErrorIs(t, r.err, context.Canceled)
				require.NoError(t, w.outcome(r).Stopped())
				require.Len(t, r.pages, len(w.requests), "the output has the crawl so far")
			}
			w.before = nil
			r := together(t, 1, w.config())[0]
			require.NoError(t, w.outcome(r).Complete())
			assert.Equal(t, 60-21, r.summary.Pages)

			again := together(t, 1, w.config())[0]
			require.NoError(t, w.outcome(again).Complete(), "a finished crawl is not fetched again")
		})
	}
}

func TestMaxPagesHoldsForTheWholeCrawl(t *testing.T) {
	for name, where := range places(t) {
		t.Run(name, func(t *testing.T) {
			options = where
			w := newWitness(builtin(t, "default", 40, 0))
			config := w.config()
			for _, config.MaxPages = range []int{1, 25, 40} {
				for _, r := range together(t, map[string]int{"nats": 3, "state": 1}[name], config) {
					require.NoError(t, w.outcome(r).NoRepeats())
					assert.Len(t, w.requests, config.MaxPages)
					assert.Len(t, r.pages, config.MaxPages)
					assert.Equal(t, config.MaxPages < 40, r.summary.Stopped == "reached -max-pages")
				}
			}
		})
	}
}

func TestLostBrokerFailsTheCrawl(t *testing.T) {
	var stop func()
	options, stop = startBroker(t)
	options.Timeout = time.Millisecond
	w := newWitness(star(1))
	w.before = func(*http.Request) { stop() }
	assert.ErrorContains(t, run(t.Context(), w.config()).err, "gave up on the broker")
}

// A realSite is crawled as -url is: over HTTP, with robots.txt.
type realSite struct {
	mu     sync.Mutex
	hits   map[string]int
	config lesson.Config
}

func serve(t *testing.T, handle http.HandlerFunc) *realSite {
	s := &realSite{hits: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/robots.txt" {
			s.mu.Lock()
			s.hits[r.URL.Path]++
			s.mu.Unlock()
		}
		w.Header().Set("Content-Type", "text/html")
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	s.config = lesson.Config{Start: server.URL + "/", Web: web.Options{Polite: true}}
	return s
}

func link(w http.ResponseWriter, paths ...string) {
	for _, path := range paths {
		fmt.Fprintf(w, `<a href="%s">x</a>`, path)
	}
}

func TestStartPagesNamesAndCookies(t *testing.T) {
	t.Run("one run", func(t *testing.T) { startPage(t, 0) })
	t.Run("resumed", func(t *testing.T) { startPage(t, 1) })
}

func startPage(t *testing.T, firstRun int) {
	options = queue.Options{Dir: t.TempDir()}
	cookies := map[string]string{}
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		cookies[r.URL.Path] = r.Header.Get("Cookie") // one request at a time
		switch r.URL.Path {
		case "/":
			w.Header().Set("Set-Cookie", "gate=1")
			http.Redirect(w, r, "/home", http.StatusFound)
		case "/home":
			w.Header()["Set-Cookie"] = []string{"session=old", "only=b; Path=/b"}
			link(w, "/a")
		case "/a":
			w.Header().Set("Set-Cookie", "session=new")
			link(w, "/", "/home", "/b")
		}
	})
	s.config.MaxPages = firstRun
	together(t, 1, s.config)
	s.config.MaxPages = 0
	assert.Len(t, together(t, 1, s.config)[0].pages, 3)
	assert.Equal(t, map[string]int{"/": 1, "/home": 1, "/a": 1, "/b": 1}, s.hits)
	assert.Equal(t, "gate=1; session=old", cookies["/a"])
	assert.Equal(t, "only=b; gate=1; session=new", cookies["/b"])
}

func TestSiteThatIsDownLosesNothing(t *testing.T) {
	for name, where := range places(t) {
		t.Run(name, func(t *testing.T) {
			options = where
			var down atomic.Value
			s := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == down.Load() {
					w.WriteHeader(http.StatusInternalServerError)
				}
				link(w, "/a", "/b")
			})
			down.Store("/")
			mistyped := s.config
			mistyped.Start += "?typo"
			require.ErrorContains(t, run(t.Context(), mistyped).err, "the start page failed")
			require.ErrorContains(t, run(t.Context(), s.config).err, "the start page failed")

			down.Store("")
			s.config.MaxPages = 1
			together(t, 1, s.config)

			// An unreachable robots.txt bars everything, which must not empty the queue.
			down.Store("/robots.txt")
			s.config.MaxPages = 0
			require.ErrorContains(t, run(t.Context(), s.config).err, "on asking for robots.txt")
			down.Store("")
			assert.Len(t, together(t, 1, s.config)[0].pages, 3)
		})
	}
}

func TestRobotsHoldForTheWholeCrawl(t *testing.T) {
	const delay = 50 * time.Millisecond
	options, _ = startBroker(t)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			fmt.Fprintf(w, "User-agent: *\nDisallow: /no\nCrawl-delay: %g\n", delay.Seconds())
			return
		}
		link(w, "/no", "/1", "/2", "/3", "/4", "/5", "/6", "/7")
	})
	s.config.MaxPages, s.config.Workers = 7, 2
	began := time.Now()
	results := together(t, 3, s.config)
	assert.GreaterOrEqual(t, time.Since(began), 6*delay)
	assert.Len(t, results[0].pages, 7, "a barred URL does not count")
	assert.NotContains(t, s.hits, "/no")
}

func TestLongURLsAndTitles(t *testing.T) {
	options = queue.Options{Dir: t.TempDir()}
	long := "/" + strings.Repeat("a.*", 5000)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		link(w, long, long+long)
		if r.URL.Path == "/" {
			fmt.Fprint(w, "<title>", strings.Repeat("&", 1<<20))
		}
	})
	together(t, 1, s.config)
	pages := together(t, 1, s.config)[0].pages // as they were stored
	require.Len(t, pages, 3)
	slices.SortFunc(pages, func(a, b web.Page) int { return len(a.URL) - len(b.URL) })
	assert.True(t, strings.HasPrefix(pages[0].Title, "&&&"))
	assert.Equal(t, s.config.Start+long[1:], pages[1].URL)
	assert.Equal(t, http.StatusOK, pages[1].Status)
	assert.ErrorContains(t, pages[2].Err, "longer than the limit")
}
