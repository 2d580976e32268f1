package requestqueue_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/07_futures/requestqueue"
	"example.com/spiderlab/kit/web"
)

// synctest.Test fails if a goroutine outlives it, so each test that uses it
// also checks that the queue leaves none behind.

type (
	request = requestqueue.Request[string]
	result  = requestqueue.Result[string]
)

// nap is a fetch whose URL says how long it takes, as in "2s" or "2s fails".
func nap(ctx context.Context, req web.Request) *web.Response {
	text, outcome, _ := strings.Cut(req.URL, " ")
	wait, err := time.ParseDuration(text)
	select {
	case <-time.After(wait):
	case <-ctx.Done():
		err = ctx.Err()
	}
	if outcome == "fails" {
		err = errors.New("no answer")
	}
	return &web.Response{URL: req.URL, Body: []byte(req.URL), Err: err}
}

func napQueue(t *testing.T, workers int) *requestqueue.Queue[string] {
	return requestqueue.New[string](t.Context(), requestqueue.Options{Workers: workers, Fetch: nap})
}

func body(resp *web.Response) (string, error) { return string(resp.Body), nil }

func values(results []result) (all []string) {
	for _, r := range results {
		all = append(all, r.Value)
	}
	return all
}

func TestFiveWorkersByDefaultAndAddNeverBlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, start := napQueue(t, 0), time.Now()
		for range 1000 {
			q.Add(request{URL: "1s"})
		}
		assert.Zero(t, time.Since(start))
		synctest.Wait()
		assert.Equal(t, 1000, q.Pending(), "running requests count too")
		require.NoError(t, q.Wait())
		assert.Equal(t, 200*time.Second, time.Since(start))
		assert.Zero(t, q.Pending())
	})
}

func TestNegativeWorkers(t *testing.T) {
	assert.PanicsWithValue(t, "requestqueue: Options.Workers is negative", func() { napQueue(t, -1) })
}

func TestCompletedKeepsTheOrderAdded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := napQueue(t, 3)
		q.Add(request{URL: "1s", Parse: body})
		q.Add(request{URL: "3s", Parse: body})
		assert.Equal(t, "2s", q.Add(request{URL: "2s", Parse: body}).Wait().Value)
		assert.Equal(t, []string{"1s"}, values(q.Completed()))
		require.NoError(t, q.Wait())
		assert.Equal(t, []string{"3s", "2s"}, values(q.Completed()))
		assert.Empty(t, q.Completed())

		q.Add(request{URL: "4s", Parse: body}) // the queue outlives Wait
		require.NoError(t, q.Wait())
		assert.Equal(t, []string{"4s"}, values(q.Completed()))
	})
}

func TestSlowCallbackPausesTheWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, release := napQueue(t, 3), make(chan struct{})
		for range 100 {
			q.Add(request{URL: "1s", Callback: func(result) { <-release }})
		}
		time.Sleep(time.Hour)
		assert.Len(t, q.Completed(), 6)
		assert.Equal(t, 100, q.Pending())
		close(release)
		require.NoError(t, q.Wait())
		assert.Len(t, q.Completed(), 94)
	})
}

func TestCallbackWaitsForTheLastFuture(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, got := napQueue(t, 1), ""
		q.Add(request{URL: "1s", Callback: func(result) {
			got = q.Add(request{URL: "2s", Parse: body, Callback: func(result) {}}).Wait().Value
		}})
		for range 20 {
			q.Add(request{URL: "1s", Callback: func(result) {}})
		}
		require.NoError(t, q.Wait())
		assert.Equal(t, "2s", got)
	})
}

func TestWaitsThatCouldNeverEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := napQueue(t, 1)
		onQueue := q.Add(request{URL: "1s", Parse: func(*web.Response) (string, error) { return "", q.Wait() }})
		onFuture := q.Add(request{URL: "1s", Parse: func(*web.Response) (string, error) {
			return "", q.Add(request{URL: "1s"}).Wait().Err
		}})
		q.Add(request{URL: "1s", Callback: func(result) { _ = q.Wait() }})
		require.ErrorContains(t, q.Wait(), "cannot wait for its own queue")
		require.ErrorContains(t, onQueue.Wait().Err, "cannot wait for its own queue")
		require.ErrorContains(t, onFuture.Wait().Err, "cannot wait for a future")
	})
}

func TestAnotherQueueMayBeWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outer, inner := napQueue(t, 1), napQueue(t, 1)
		f := outer.Add(request{URL: "1s", Parse: func(*web.Response) (string, error) {
			return inner.Add(request{URL: "2s", Parse: body}).Wait().Value, inner.Wait()
		}})
		assert.Equal(t, "2s", f.Wait().Value)
		require.NoError(t, outer.Wait())
	})
}

func TestCrashLosesNothingElse(t *testing.T) {
	for want, crash := range map[string]func(){": boom": func() { panic("boom") }, "Goexit": runtime.Goexit} {
		synctest.Test(t, func(t *testing.T) {
			q := napQueue(t, 1)
			var errs []error
			note := func(r result) { errs = append(errs, r.Err) }
			q.Add(request{URL: "1s", Callback: note, Parse: func(*web.Response) (string, error) { crash(); return "", nil }})
			q.Add(request{URL: "2s", Parse: body, Callback: func(result) { crash() }})
			q.Add(request{URL: "3s", Parse: body, Callback: note})

			err := q.Wait()
			require.ErrorContains(t, err, want)
			require.ErrorContains(t, err, `request 2 "2s"`)
			require.Len(t, errs, 2)
			require.ErrorContains(t, errs[0], want)
			require.NoError(t, errs[1])
			assert.Equal(t, []string{"", "2s", "3s"}, values(q.Completed()))
		})
	}
}

func TestCancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cause := errors.New("enough")
		ctx, cancel := context.WithCancelCause(t.Context())
		time.AfterFunc(2*time.Second, func() { cancel(cause) })
		var fetches atomic.Int64
		q := requestqueue.New[string](ctx, requestqueue.Options{Workers: 1, Fetch: func(ctx context.Context, req web.Request) *web.Response {
			fetches.Add(1)
			return nap(ctx, req)
		}})
		start, calls := time.Now(), 0
		retry := func(r result) {
			if calls++; r.Err != nil {
				q.Add(r.Request)
			}
		}
		early := q.Add(request{URL: "1s", Callback: retry})
		running := q.Add(request{URL: "1h", Callback: retry})
		queued := q.Add(request{URL: "1s", Callback: retry})

		require.ErrorIs(t, queued.Wait().Err, requestqueue.ErrCanceled)
		require.ErrorIs(t, running.Wait().Err, cause)
		require.NoError(t, early.Wait().Err)
		require.ErrorIs(t, q.Wait(), cause)
		assert.Equal(t, 2*time.Second, time.Since(start))
		assert.Equal(t, 3, calls, "the two retries are refused")
		assert.EqualValues(t, 2, fetches.Load())
		assert.Len(t, q.Completed(), 5)
		require.ErrorIs(t, q.Add(request{URL: "1s"}).Wait().Err, requestqueue.ErrCanceled)
	})
}

func TestResultsAreFreed(t *testing.T) {
	type page [1024]byte
	for _, discard := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			q := requestqueue.New[*page](t.Context(), requestqueue.Options{Workers: 2, Fetch: nap, Discard: discard})
			var pages []weak.Pointer[page]
			for range 20 {
				q.Add(requestqueue.Request[*page]{
					URL:      "1s",
					Parse:    func(*web.Response) (*page, error) { return new(page), nil },
					Callback: func(r requestqueue.Result[*page]) { pages = append(pages, weak.Make(r.Value)) },
				})
			}
			q.Add(requestqueue.Request[*page]{URL: "1h"}) // keeps the queue at work
			time.Sleep(time.Minute)
			synctest.Wait()
			if !discard {
				assert.Len(t, q.Completed(), 20)
			}
			runtime.GC()
			require.Len(t, pages, 20)
			for i, p := range pages {
				assert.Nil(t, p.Value(), "page %d is still held, with Discard %v", i, discard)
			}
			require.NoError(t, q.Wait())
		})
	}
}
