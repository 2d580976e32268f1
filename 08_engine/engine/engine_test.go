package engine_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/08_engine/engine"
)

func TestEndsTheMomentAllIsIdleAndCounts(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.links(a+"/", "/keep", "/keep#again", "/drop", "/gone", "/moved", b, "mailto:me")
		w.status(a+"/gone", 404)
		w.redirect(a+"/moved", "/new")
		drop := func(url string) (string, error) {
			if url == a+"/drop" {
				return "", engine.ErrDrop
			}
			return url, nil
		}
		clean := func(url string) (string, error) { return strings.TrimPrefix(url, a), nil }
		result := w.run(spider{Stages: []engine.Stage[string]{drop, clean}})

		assert.Equal(t, 40*ms, result.Elapsed, "robots.txt, /, /moved and /new in turn")
		assert.ElementsMatch(t, []string{"/", "/keep", "/new"}, w.items)
		assert.True(t, w.complete)
		assert.Equal(t, `scheduler   Queued:6 Duplicates:1 TooDeep:0 Left:0
downloader  Requests:6 Retries:0 Redirects:1 Failed:1 Bytes:159
spider      Pages:4 Items:4 Requests:7 Filtered:2 Errors:0
pipeline    Passed:3 Dropped:1 Errors:0 Stored:3
elapsed     40ms`, result.String())
		require.Len(t, result.Failures, 1)
		assert.EqualError(t, result.Failures[0], a+"/gone: download: 404 Not Found (linked from "+a+"/)")
	})
}

// A store is a [engine.Store] made of a function.
type store func([]string) error

func (s store) Write(batch []string) error { return s(batch) }
func (s store) Close(bool) error           { return nil }

func TestBackPressure(t *testing.T) {
	for _, slow := range []string{"callback", "stage", "store"} {
		t.Run(slow, func(t *testing.T) {
			test(t, func(t *testing.T, w *world) {
				const pages, workers, backlog, itemsEach = 200, 4, 3, 50
				gate := make(chan struct{})
				pass := func(step string) {
					if step == slow {
						<-gate
					}
				}
				go func() {
					time.Sleep(time.Hour)
					most := workers + backlog
					if slow == "store" {
						most += 2 * 256 / itemsEach // a batch being written, and one waiting
					}
					assert.LessOrEqual(t, len(w.urls()), most)
					close(gate)
				}()
				w.run(spider{
					Start: engine.Get(numbered(a, pages)...), Workers: workers, Backlog: backlog,
					Parse: func(p *page) error {
						pass("callback")
						for range itemsEach {
							p.Yield(p.URL)
						}
						return nil
					},
					Stages: []engine.Stage[string]{func(s string) (string, error) { pass("stage"); return s, nil }},
					Stores: []engine.Store[string]{store(func([]string) error { pass("store"); return nil })},
				})
				assert.Len(t, w.items, pages*itemsEach)
			})
		})
	}
}

func TestErrorsAndPanicsAreReportedAndTheCrawlGoesOn(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		oops := errors.New("oops\x1b[2J")
		var reported []string
		result, err := w.join(spider{
			Start: engine.Get(numbered(a, 7)...), Workers: 1,
			Parse: func(p *page) error {
				p.Yield(p.URL)
				switch p.URL {
				case a + "/0":
					return oops
				case a + "/1":
					p.Yield(p.CSS("a").Texts()[0])
				case a + "/2":
					p.CSS("a[")
				}
				return nil
			},
			Middleware: []engine.Middleware{func(ctx context.Context, req engine.Request, next engine.Download) engine.Outcome {
				if req.URL == a+"/3" {
					panic("no way")
				}
				return next(ctx, req)
			}},
			Stages: []engine.Stage[string]{func(url string) (string, error) {
				switch url {
				case a + "/4":
					panic("bad item")
				case a + "/5":
					return "", oops
				}
				return url, nil
			}},
			Report: func(f engine.Failure) { reported = append(reported, f.Error()) },
		}).Run(t.Context())

		require.ErrorIs(t, err, oops)
		assert.Equal(t, []string{a + "/0", a + "/1", a + "/2", a + "/6"}, w.items)
		assert.Len(t, result.Failures, 6)
		assert.Equal(t, 3, result.Spider.Errors)
		assert.Equal(t, 2, result.Pipeline.Errors)
		for _, want := range []string{
			"/0: callback: oops\uFFFD",
			`/1: callback: panic at .*engine_test.go:\d+: .*index out of range`,
			`/2: callback: panic at .*engine_test.go:\d+: CSS selector "a\["`,
			`/3: middleware: panic at .*engine_test.go:\d+: no way`,
			`/4: stage: panic at .*engine_test.go:\d+: bad item`,
			"/5: stage: oops",
		} {
			assert.Regexp(t, want, strings.Join(reported, "\n"))
		}
	})
}

// Goexit is how t.Fatal ends, so a spider's own tests will meet it.
func TestGoexitIsReported(t *testing.T) {
	for _, step := range []string{"middleware", "callback", "stage", "storing items"} {
		t.Run(step, func(t *testing.T) {
			test(t, func(t *testing.T, w *world) {
				pass := func(at, url string) {
					if at == step && url == a+"/0" {
						runtime.Goexit()
					}
				}
				_, err := w.join(spider{
					Start: engine.Get(numbered(a, 3)...), Workers: 1, Parsers: 1,
					Middleware: []engine.Middleware{func(ctx context.Context, req engine.Request, next engine.Download) engine.Outcome {
						pass("middleware", req.URL)
						return next(ctx, req)
					}},
					Parse:  func(p *page) error { pass("callback", p.URL); p.Yield(p.URL); p.Yield(p.URL + "+"); return nil },
					Stages: []engine.Stage[string]{func(url string) (string, error) { pass("stage", url); return url, nil }},
					Stores: []engine.Store[string]{store(func(urls []string) error { pass("storing items", urls[0]); return nil })},
				}).Run(t.Context())
				require.ErrorContains(t, err, step+": runtime.Goexit")
				assert.Subset(t, w.items, []string{a + "/1", a + "/2"})
				assert.True(t, step != "stage" || slices.Contains(w.items, a+"/0+"), "the page's next item")
			})
		})
	}
}

func TestCancellingLosesNothingThatArrived(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(25*ms, cancel)
		result, err := w.join(spider{
			Start: engine.Get(numbered(a, 100)...), Workers: 4, Backlog: 100, IgnoreRobots: true,
			Stages: []engine.Stage[string]{func(s string) (string, error) { time.Sleep(time.Second); return s, nil }},
		}).Run(ctx)
		require.ErrorIs(t, err, context.Canceled)
		assert.ElementsMatch(t, numbered(a, 8), w.items)
		assert.False(t, w.complete)
		assert.Empty(t, result.Failures, "being cut off is no failure")
		assert.Equal(t, 100-12, result.Scheduler.Left)
	})
}

func TestCancellingEndsAWait(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		result, err := w.join(spider{Start: engine.Get(numbered(a, 2)...), Delay: time.Hour}).Run(ctx)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, time.Second, result.Elapsed)
	})
}

func TestItemsReachTheStoreWhileTheCrawlWaits(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		var at []time.Duration
		note := store(func([]string) error { at = append(at, time.Since(w.began)); return nil })
		w.run(spider{Start: engine.Get(numbered(a, 2)...), Delay: time.Hour, Stores: []engine.Store[string]{note}})
		require.Len(t, at, 2)
		assert.Less(t, at[0], time.Second)
	})
}

func TestAFailingStoreEndsTheCrawl(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		broken := store(func([]string) error { return errors.New("disk full") })
		result, err := w.join(spider{Start: engine.Get(numbered(a, 1000)...), Stores: []engine.Store[string]{broken}}).Run(t.Context())
		require.EqualError(t, err, "storing items: disk full")
		assert.False(t, w.complete)
		assert.Positive(t, result.Scheduler.Left)
		assert.Zero(t, result.Pipeline.Stored)
		assert.Len(t, w.items, result.Spider.Items, "the other store has them all")
	})
}

func TestAFailedStartIsAnError(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.redirect(a+"/", "/gone")
		w.status(a+"/gone", 404)
		_, err := w.join(spider{}).Run(t.Context())
		assert.EqualError(t, err, a+"/gone: download: 404 Not Found")
	})
}

func TestBadSettings(t *testing.T) {
	for want, s := range map[string]spider{
		"Workers is negative":  {Workers: -1},
		"MaxDepth is negative": {MaxDepth: new(-1)},
		"not go with MaxDepth": {MaxDepth: new(1), Seen: engine.Bloom(1, 0.1)},
		"needs Start":          {Start: engine.Get()},
		"start URL 2: not an":  {Start: engine.Get(a, "ftp://a.test")},
		"only the first":       {Start: engine.Get(a, "me:secret@b.test")},
		"site 1: the URL is":   {Sites: []string{""}},
		"an Allow filter":      {Sites: []string{"*.a.test"}},
	} {
		test(t, func(t *testing.T, w *world) {
			_, err := w.join(s).Run(t.Context())
			require.ErrorContains(t, err, want)
			assert.Empty(t, w.hits)
			assert.True(t, w.closed)
		})
	}
}
