package web

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	firstBackoff = 200 * time.Millisecond
	maxDoublings = 7
)

// RetryWait reports whether r, the answer to req, is a temporary failure
// and, given the number of retries so far, how long to wait before the next.
// The wait doubles each time, and is partly random so that requests which failed
// together do not come back together. It is never less than Retry-After asks.
//
// A POST or PATCH is tried again only if the server said that it was too busy.
func (r *Response) RetryWait(req Request, retries int) (wait time.Duration, ok bool) {
	if !Temporary(r.Err) || isClientError(r.Status) || errors.Is(r.Err, context.Canceled) {
		return 0, false
	}
	if errors.Is(r.Err, ErrRetryLater) || errors.Is(r.Err, errNoRobots) {
		return 0, false // these last longer than any wait here
	}
	if (req.Method == http.MethodPost || req.Method == http.MethodPatch) && !isBusy(r.Status) {
		return 0, false
	}
	half := (firstBackoff << min(retries, maxDoublings)) / 2
	return max(half, r.retryAfter()) + rand.N(half), true
}

// retryAfter returns the wait that an overloaded or failing server asks for,
// in seconds or as a date, or else 0.
func (r *Response) retryAfter() time.Duration {
	if r.Status < 500 && !isBusy(r.Status) {
		return 0
	}
	value := r.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
	}
	then, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(r.Header.Get("Date")) // the server's clock may differ from ours
	if err != nil {
		now = time.Now()
	}
	return max(0, then.Sub(now))
}
