package engine_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/08_engine/engine"
	"example.com/spiderlab/kit/web"
)

func TestPriorities(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.run(spider{Workers: 1, Start: []engine.Request{
			{URL: a + "/4", Priority: -1}, {URL: a + "/2"}, {URL: b + "/3"}, {URL: b + "/1", Priority: 1}, {URL: a + "/0", Priority: 2},
		}})
		assert.Equal(t, []string{a + "/0", b + "/1", a + "/2", b + "/3", a + "/4"}, w.urls())
	})
}

func TestDuplicatesByMethodURLAndBody(t *testing.T) {
	for _, s := range []spider{{}, {MaxDepth: new(1)}, {Seen: engine.Bloom(100, 1e-6)}} {
		test(t, func(t *testing.T, w *world) {
			s.Workers, s.Parse = 1, func(p *page) error {
				for _, req := range []engine.Request{
					{URL: "/"}, {URL: "HTTP://A.test:80/#top", Method: "get"}, {URL: "/", Repeat: true},
					{URL: "/", Method: "POST"},
					engine.Post("/", url.Values{"q": {"1"}}), engine.Post("/", url.Values{"q": {"1"}}),
					engine.Post("/", url.Values{"q": {"2"}}),
				} {
					p.Send(req, nothing)
				}
				return nil
			}
			assert.Equal(t, 3, w.run(s).Scheduler.Duplicates)
			var got []string
			for _, h := range w.hits {
				got = append(got, h.method+h.body)
			}
			assert.Equal(t, []string{"GET", "GET", "POST", "POSTq=1", "POSTq=2"}, got)
		})
	}
}

func TestARepeatCostsNoLaterRequestItsCallback(t *testing.T) {
	for _, depth := range []*int{nil, new(1)} {
		test(t, func(t *testing.T, w *world) {
			w.run(spider{MaxDepth: depth, Parse: func(p *page) error {
				p.Send(engine.Request{URL: "/1", Repeat: true}, nothing)
				p.Follow("/1", everything)
				return nil
			}})
			assert.Equal(t, []string{a + "/1"}, w.items)
		})
	}
}

func TestSendCopiesTheBody(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.run(spider{Workers: 1, Parse: func(p *page) error {
			req := engine.Request{Method: "POST", URL: "/", Body: []byte("1")}
			p.Send(req, nothing)
			req.Body[0] = '2'
			p.Send(req, nothing)
			return nil
		}})
		require.Len(t, w.hits, 3)
		assert.Equal(t, "1", w.hits[1].body)
	})
}

func TestBloomLosesNoMoreThanStated(t *testing.T) {
	const n, loss = 20_000, 0.01
	seen, lost := engine.Bloom(n, loss), 0
	for _, url := range numbered(a, n) {
		if !seen.Add(url) {
			lost++
		}
		require.False(t, seen.Add(url))
	}
	assert.Positive(t, lost)
	assert.Less(t, lost, int(n*loss))
	assert.Panics(t, func() { engine.Bloom(n, 0) })
}

func TestLimits(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.run(spider{Start: engine.Get(slices.Concat(numbered(a, 50), numbered(b, 5), numbered(c, 5))...), Workers: 7, PerHost: 3})
		assert.Equal(t, 7, w.peak["all"])
		assert.Equal(t, 3, w.peak["a.test"])
	})
	for host, want := range map[string]int{a: 8, "http://127.0.0.1:81": 16, "http://[::1]": 16} {
		test(t, func(t *testing.T, w *world) {
			w.run(spider{Start: engine.Get(numbered(host, 50)...)})
			assert.Equal(t, want, w.peak["all"], "by default on %s", host)
		})
	}
}

func TestSlowHostsStarveNoOther(t *testing.T) {
	// The slow hosts come first, and their limits would let them have every worker.
	slow := slices.Concat(numbered(a, 40), numbered(b, 40))
	fast := numbered(c, 30)
	for name, start := range map[string][]string{"all known at once": fast, "each links to the next": fast[:1]} {
		test(t, func(t *testing.T, w *world) {
			for i, next := range fast[1:] {
				w.links(fast[i], next)
			}
			w.latency = func(url string) time.Duration {
				if strings.HasPrefix(url, c) {
					return 10 * ms
				}
				return 10 * time.Second
			}
			w.run(spider{Start: engine.Get(slices.Concat(slow, start)...), Workers: 6, IgnoreRobots: true})
			last := w.hits[slices.Index(w.urls(), fast[29])]
			assert.LessOrEqual(t, last.at, 29*10*ms, name)
		})
	}
}

func TestDelay(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.latency = func(url string) time.Duration {
			if strings.HasSuffix(url, "robots.txt") {
				return 5 * time.Second // requests must not bunch up behind it
			}
			return 10 * ms
		}
		w.run(spider{Start: engine.Get(numbered(a, 5)...), Delay: time.Second})
		assert.Equal(t, slices.Repeat([]time.Duration{time.Second}, 4), w.gaps())
	})
	test(t, func(t *testing.T, w *world) {
		result := w.run(spider{Start: engine.Get(a+"/0", a+"/1", b+"/0", b+"/1"), Workers: 1, Delay: time.Second, IgnoreRobots: true})
		assert.Equal(t, time.Second+20*ms, result.Elapsed, "a host's delay holds no worker")
	})
}

func TestThrottleFollowsLatency(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		urls := numbered(a, 90)
		w.latency = func(url string) time.Duration {
			if i := slices.Index(urls, url); 30 <= i && i < 60 {
				return 2 * time.Second
			}
			return 100 * ms
		}
		w.run(spider{Start: engine.Get(urls...), Throttle: 2})
		gaps := w.gaps()
		assert.Equal(t, 50*ms, gaps[25])
		assert.Equal(t, time.Second, gaps[55], "it backs off while the host is slow")
		assert.InDelta(t, 50*ms, gaps[88], float64(ms), "and recovers")
	})
	test(t, func(t *testing.T, w *world) {
		urls := numbered(a, 5)
		for _, url := range urls[1:] {
			w.status(url, 403)
		}
		w.latency = func(url string) time.Duration { return map[string]time.Duration{urls[0]: time.Second}[url] }
		w.run(spider{Start: engine.Get(urls...), Throttle: 1, SeeFailures: true})
		assert.Equal(t, slices.Repeat([]time.Duration{time.Second}, 4), w.gaps(), "quick errors must not speed it up")
	})
}

func TestAShorterPathFoundLate(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.links(a+"/", "/slow", "/1")
		w.links(a+"/1", "/2")
		w.links(a+"/2", "/meet")
		w.links(a+"/slow", "/meet")
		w.links(a+"/meet", "/prize")
		w.links(a+"/prize", "/beyond")
		w.latency = func(url string) time.Duration { return map[string]time.Duration{a + "/slow": time.Second}[url] + ms }
		result := w.run(spider{MaxDepth: new(3)})
		assert.Equal(t, []string{a + "/", a + "/1", a + "/2", a + "/meet", a + "/slow", a + "/prize"}, w.items)
		assert.Equal(t, 1, result.Scheduler.TooDeep)
	})
}

// Whichever pages answer first, a limit gives the breadth-first set, once each.
func TestDepthIsTheShortestPath(t *testing.T) {
	for seed := range uint64(300) {
		test(t, func(t *testing.T, w *world) {
			dice := rand.New(rand.NewPCG(seed, 0))
			urls, limit := numbered(a, 2+dice.IntN(40)), dice.IntN(7)
			links, latency, redirects := map[string][]string{}, map[string]time.Duration{}, map[string]bool{}
			for i, url := range urls {
				latency[url] = time.Duration(1+dice.IntN(1000)) << dice.IntN(20)
				if later := urls[i+1:]; len(later) > 0 && dice.IntN(8) == 0 { // forwards, so never in a loop
					links[url], redirects[url] = []string{later[dice.IntN(len(later))]}, true
					w.redirect(url, links[url][0])
					continue
				}
				for range 1 + dice.IntN(3) {
					links[url] = append(links[url], urls[dice.IntN(len(urls))])
				}
				w.links(url, links[url]...)
			}
			w.latency = func(url string) time.Duration { return latency[url] }

			var want []string
			for depth, level := 0, urls[:1:1]; depth <= limit; depth++ {
				var next []string
				for ; len(level) > 0; level = level[1:] {
					if url := level[0]; slices.Contains(want, url) {
						continue
					} else if want = append(want, url); redirects[url] {
						level = append(level, links[url]...)
					} else {
						next = append(next, links[url]...)
					}
				}
				level = next
			}
			w.run(spider{Start: engine.Get(urls[0]), MaxDepth: &limit, Workers: 1 + dice.IntN(8)})
			require.ElementsMatch(t, want, w.urls(), fmt.Sprint("seed ", seed))
		})
	}
}

func TestAHostThatAsksForTooLongGetsNoMoreRequests(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.pages[a+"/0"] = func(out http.ResponseWriter, _ *http.Request) {
			out.Header().Set("Retry-After", "120")
			out.WriteHeader(http.StatusTooManyRequests)
		}
		w.links(b+"/", slices.Concat(numbered(a, 200), numbered(b, 5))...)
		result := w.run(spider{Start: engine.Get(b), Sites: []string{a}, Delay: time.Second})
		assert.ElementsMatch(t, append(numbered(b, 5), b+"/", a+"/0"), w.urls())
		require.Len(t, result.Failures, 200)
		require.ErrorIs(t, result.Failures[199], web.ErrRetryLater)
		assert.Less(t, result.Elapsed, 6*time.Second)
	})
}

func TestADelayDoesNotWaitForASpidersOwnAnswers(t *testing.T) {
	slow := func(context.Context, engine.Request) engine.Outcome {
		time.Sleep(10 * time.Second)
		return engine.Outcome{Response: &web.Response{Status: 200}}
	}
	layer := func(ctx context.Context, req engine.Request, _ engine.Download) engine.Outcome { return slow(ctx, req) }
	for _, s := range []spider{{Download: slow}, {Middleware: []engine.Middleware{layer}}} {
		test(t, func(t *testing.T, w *world) {
			s.Start, s.Delay = engine.Get(numbered(a, 6)...), time.Second
			assert.Equal(t, (10+4+10)*time.Second, w.run(s).Elapsed, "the first alone, and then one each second")
		})
	}
}

func TestMaxPages(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.links(a+"/", numbered(a, 50)...)
		w.redirect(a+"/0", "/moved")
		result := w.run(spider{MaxPages: 10})
		assert.Len(t, w.items, 10)
		assert.Len(t, w.hits, 11, "a redirect is no page")
		assert.Equal(t, 41, result.Scheduler.Left)
		assert.True(t, w.complete)
	})
}

func TestProgress(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		var seen [][2]int
		w.run(spider{Start: engine.Get(numbered(a, 4)...), Delay: 800 * ms, Progress: func(r engine.Result) {
			seen = append(seen, [2]int{r.Pipeline.Stored, r.Scheduler.Left})
		}})
		assert.Equal(t, [][2]int{{2, 2}, {3, 1}}, seen)
	})
}

func TestThrottleFollowsASpidersOwnDownload(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		download := func(_ context.Context, req engine.Request) engine.Outcome {
			if req.URL == a+"/0" {
				time.Sleep(time.Second)
			}
			return engine.Outcome{Response: &web.Response{Status: 200}}
		}
		result := w.run(spider{Start: engine.Get(numbered(a, 20)...), Download: download, Throttle: 1})
		assert.Less(t, result.Elapsed, 3*time.Second, "the delay falls by halves")
	})
}
