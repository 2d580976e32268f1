package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/semaphore"
)

func TestPerHostSparesAllButLoopback(t *testing.T) {
	for host, want := range map[string]Stats{
		"h.test":         {PeakInFlight: 2, Wait: 6 * time.Second, Held: 6 * time.Second},
		"localhost.test": {PeakInFlight: 2, Wait: 6 * time.Second, Held: 6 * time.Second},
		"localhost:81":   {PeakInFlight: 6, Wait: 6 * time.Second},
		"127.0.0.2":      {PeakInFlight: 6, Wait: 6 * time.Second},
		"[::1]":          {PeakInFlight: 6, Wait: 6 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			// The last requests wait longer for a turn than the timeout.
			c, _ := inMemory(Options{PerHost: 2, Timeout: 1500 * time.Millisecond}, takes(time.Second))
			for _, r := range getAtOnce(t, c, "http://"+host+"/", 6) {
				require.NoError(t, r.Err)
			}
			assert.Equal(t, want, c.Stats(), host)
		})
	}
}

func TestRequestsWaitForASocket(t *testing.T) {
	assert.Equal(t, maxSockets(), NewClient(Options{}).Stats().SocketLimit)
	synctest.Test(t, func(t *testing.T) {
		c, _ := inMemory(Options{}, takes(time.Second))
		c.sockets = semaphore.NewWeighted(3)
		getAtOnce(t, c, "http://localhost/", 9)
		assert.Equal(t, Stats{PeakInFlight: 3, Wait: 9 * time.Second}, c.Stats())
	})
}

func TestCrawlDelaySpacesRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, server := inMemory(Options{Polite: true}, withRobots("User-agent: *\nCrawl-delay: 2", takes(time.Minute)))
		getAtOnce(t, c, "http://localhost/", 3)
		assert.Equal(t, []time.Duration{0, 0, 2 * time.Second, 4 * time.Second}, server.times)
		assert.Equal(t, 2*time.Second, c.Stats().CrawlDelay)
	})
}

func TestRetryAfterHoldsBackTheWholeHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, server := inMemory(Options{Polite: true}, withRobots("", func(w http.ResponseWriter, req *http.Request) {
			answer(w, 429, "", "Retry-After", req.URL.RawQuery)
		}))
		get(t, c, "http://h.test/?5")
		assert.Zero(t, get(t, c, "http://other.test/").Sent.Sub(server.began))
		assert.Equal(t, 5*time.Second, get(t, c, "http://h.test/").Sent.Sub(server.began))
	})
}

func TestLimiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls []string
		limiter := func(_ context.Context, host string, limit int, delay time.Duration) (func(), error) {
			if host == "broken.test" {
				return nil, io.ErrClosedPipe
			}
			calls = append(calls, fmt.Sprint(host, " ", limit, " ", delay))
			return func() { calls = append(calls, "end") }, nil
		}
		c, _ := inMemory(Options{Polite: true, PerHost: 3, Limiter: limiter}, withRobots("User-agent: *\nCrawl-delay: 2", takes(0)))
		get(t, c, "http://h.test/")
		get(t, c, "http://localhost/") // its robots.txt has neither a limit nor a delay
		get(t, c, "http://localhost/")
		assert.Equal(t, []string{"h.test 3 0s", "end", "h.test 3 2s", "end", "localhost 0 2s", "end", "localhost 0 2s", "end"}, calls)

		err := get(t, c, "http://broken.test/").Err
		require.ErrorIs(t, err, io.ErrClosedPipe)
		assert.NotErrorIs(t, err, errNoRobots, "the site was never asked")
	})
}

func TestRetryAfterPastTheLimitEndsRequestsToThatHost(t *testing.T) {
	for _, polite := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			c, server := inMemory(Options{Polite: polite, PerHost: 2, Retries: 2}, withRobots("", func(w http.ResponseWriter, req *http.Request) {
				if req.URL.Path == "/busy" {
					time.Sleep(time.Second)
					answer(w, 429, "", "Retry-After", "120")
				}
			}))
			sent := 0
			for _, r := range getAtOnce(t, c, "http://h.test/busy", 200) {
				require.ErrorIs(t, r.Err, ErrRetryLater)
				require.ErrorContains(t, r.Err, "h.test answered 429 Too Many Requests with a Retry-After of 2m0s")
				assert.True(t, Temporary(r.Err))
				if !r.Sent.IsZero() {
					sent++
				}
			}
			assert.Equal(t, 2, sent, "only those that were in flight")
			assert.Equal(t, time.Second, time.Since(server.began))
			require.ErrorIs(t, get(t, c, "https://h.test:81/").Err, ErrRetryLater)
			require.NoError(t, get(t, c, "http://other.test/").Err)
			time.Sleep(2 * time.Minute)
			require.NoError(t, get(t, c, "http://h.test/").Err)
		})
	}
}

func TestAShortRetryAfterDoesNotLiftARefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var h host
		h.postpone(2*time.Minute, ErrRetryLater)
		time.Sleep(90 * time.Second)
		h.postpone(time.Minute, nil)
		_, err := h.timeLeft()
		assert.ErrorIs(t, err, ErrRetryLater)
	})
}
