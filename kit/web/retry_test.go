package web

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhichStatusesAreRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, test := range []struct {
			method           string
			status, attempts int
		}{
			{"", 200, 1}, {"", 301, 1}, {"", 403, 1}, {"", 404, 1},
			{"", 408, 3}, {"", 429, 3}, {"", 500, 3}, {"", 503, 3},
			{"POST", 500, 1}, {"POST", 429, 3}, {"PUT", 500, 3},
		} {
			c, server := inMemory(Options{Retries: 2}, func(w http.ResponseWriter, req *http.Request) {
				body, _ := io.ReadAll(req.Body)
				assert.Equal(t, "whole", string(body))
				answer(w, test.status, "")
			})
			r := c.Do(t.Context(), Request{Method: test.method, URL: "http://h.test/", Body: []byte("whole")})
			assert.Len(t, server.asked(), test.attempts, "%+v", test)
			assert.Equal(t, test.attempts-1, c.Stats().Retries)
			assert.Equal(t, test.status >= 400, r.Err != nil)
			assert.Equal(t, server.began, r.Sent)
		}
	})
}

func TestWhichErrorsAreRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for err, retries := range map[error]int{
			syscall.ECONNRESET:              1,
			io.EOF:                          1,
			&net.DNSError{IsTimeout: true}:  1,
			&net.DNSError{IsNotFound: true}: 0,
		} {
			fail := transportFunc(func(*http.Request) (*http.Response, error) { return nil, err })
			c := NewClient(Options{Retries: 1, Transport: fail})
			require.ErrorIs(t, get(t, c, "http://h.test/").Err, err)
			assert.Equal(t, retries, c.Stats().Retries, err)
		}
	})
}

func TestTimeoutIsForEachAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := inMemory(Options{Timeout: time.Second, Retries: 1}, takes(time.Hour))
		r := c.Get(t.Context(), "http://h.test/")
		require.EqualError(t, r.Err, "timeout after 1s")
		assert.Equal(t, [][2]time.Time{{r.Sent.Add(time.Second), time.Now().Add(-time.Second)}}, r.Pauses)
		assert.Equal(t, Stats{PeakInFlight: 1, Retries: 1, Wait: 2 * time.Second}, c.Stats())
	})
}

func TestBackoffDoublesWithJitter(t *testing.T) {
	r := &Response{Err: io.EOF}
	for retries, most := range map[int]time.Duration{0: 200, 1: 400, 3: 1600, 1000: 25_600} {
		waits := map[time.Duration]bool{}
		for range 20 {
			wait, _ := r.RetryWait(Request{}, retries)
			waits[wait] = true
			assert.InDelta(t, most*time.Millisecond*3/4, wait, float64(most*time.Millisecond/4))
		}
		assert.Greater(t, len(waits), 1)
	}
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, test := range []struct {
			value, date string
			wait        time.Duration
		}{
			{"7", "", 7 * time.Second},
			{"Sat, 01 Jan 2000 00:00:30 GMT", "", 30 * time.Second}, // virtual time starts at that midnight
			{"Mon, 01 Jan 1990 00:00:09 GMT", "Mon, 01 Jan 1990 00:00:00 GMT", 9 * time.Second},
			{"Mon, 01 Jan 1990 00:00:09 GMT", "", 0},
			{"-1", "", 0}, {"NaN", "", 0}, {"soon", "", 0},
		} {
			r := &Response{Status: 429, Err: io.EOF, Header: http.Header{"Retry-After": {test.value}, "Date": {test.date}}}
			wait, _ := r.RetryWait(Request{}, 0)
			assert.Equal(t, test.wait, wait.Truncate(time.Second), test.value)
		}
	})
}

func TestTemporary(t *testing.T) {
	c, _ := inMemory(Options{Polite: true}, func(w http.ResponseWriter, req *http.Request) {
		status, _ := strconv.Atoi(req.URL.RawQuery)
		if req.Host == "down.test" {
			status = 503
		}
		answer(w, cmp.Or(status, 200), barPrivate)
	})
	for url, want := range map[string]bool{
		"http://h.test/?200": false, "http://h.test/?404": false, "http://h.test/private": false, "ftp://h.test/": false,
		"http://h.test/?429": true, "http://h.test/?500": true, "http://down.test/": true,
	} {
		assert.Equal(t, want, Temporary(Parse(get(t, c, url)).Err), url)
	}
}

func TestCancelEndsEveryWait(t *testing.T) {
	slowly := func(w http.ResponseWriter, _ *http.Request) { answer(w, 503, "", "Retry-After", "50") }
	for name, handler := range map[string]http.HandlerFunc{
		"robots.txt":           takes(time.Hour),
		"answer and host slot": withRobots("", takes(time.Hour)),
		"Crawl-delay":          withRobots("User-agent: *\nCrawl-delay: 50", takes(time.Hour)),
		"Retry-After":          withRobots("", slowly),
	} {
		synctest.Test(t, func(t *testing.T) {
			c, server := inMemory(Options{Polite: true, PerHost: 2, Retries: 1}, handler)
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(time.Second, cancel)
			errs := make(chan error)
			for range 4 {
				go func() { errs <- c.Do(ctx, Request{URL: "http://h.test/"}).Err }()
			}
			for range 4 {
				require.ErrorIs(t, <-errs, context.Canceled, name)
			}
			assert.Equal(t, time.Second, time.Since(server.began), name)
			assert.True(t, c.host("http://h.test/").slots.TryAcquire(2), name)
		})
	}
}
