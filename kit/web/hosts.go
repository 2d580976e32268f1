package web

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/spiderlab/internal/pause"
	"example.com/spiderlab/kit/web/weburl"
)

// DefaultPerHost is a polite number of requests at once to one host.
const DefaultPerHost = 8

const maxRetryAfter = time.Minute

// ErrRetryLater is wrapped by the error of a response whose Retry-After is past
// the limit. Until that time, every request to its host fails with it, unsent.
var ErrRetryLater = errors.New("the host wants no more requests for now")

// HostLimit returns the host that a request for url counts against, and how
// many that host may get at once: perHost, or on loopback 0, for no limit.
func HostLimit(url string, perHost int) (host string, limit int) {
	host = weburl.Host(url)
	if perHost <= 0 || weburl.IsLoopback(host) {
		return host, 0
	}
	return host, perHost
}

// A Limiter lets several clients keep to one limit. It blocks until fewer than
// limit requests to host are in flight and delay has passed since the last one
// started. Either may be 0, for no such bound; when both are, it is not called.
// The client calls release when the request is over.
type Limiter func(ctx context.Context, host string, limit int, delay time.Duration) (release func(), err error)

// A host decides when the next request to one server may start.
type host struct {
	name  string
	limit int
	slots *semaphore.Weighted // one for each request in flight, if there is a limit
	next  *semaphore.Weighted // a mutex whose wait can be cancelled, held by the request that is next to start

	mu        sync.Mutex
	notBefore time.Time // no request starts before then
	refusal   error     // if not nil, requests fail with it until notBefore
}

func (c *Client) host(url string) *host {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.hosts[weburl.Host(url)]
	if h == nil {
		name, limit := HostLimit(url, c.opts.PerHost)
		h = &host{name: name, limit: limit, slots: semaphore.NewWeighted(int64(limit)), next: semaphore.NewWeighted(1)}
		c.hosts[name] = h
	}
	return h
}

// waitForHost waits for one of h's slots, and then for the time to start.
func (c *Client) waitForHost(ctx context.Context, h *host, delay time.Duration) (release func(), err error) {
	release = func() {}
	limited := h.limit > 0 || delay > 0
	left, err := h.timeLeft()
	if err != nil {
		return nil, err
	}
	if left <= 0 && !limited {
		return release, nil // nothing to wait for
	}
	began := time.Now()
	defer c.updateStats(func(s *Stats) { s.Held += time.Since(began) })

	if limited && c.opts.Limiter != nil {
		release, err = c.opts.Limiter(ctx, h.name, h.limit, delay)
	} else if h.limit > 0 {
		err = h.slots.Acquire(ctx, 1)
		release = func() { h.slots.Release(1) }
	}
	if err != nil {
		return nil, err
	}
	if err := h.waitToStart(ctx, delay); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// waitToStart waits for notBefore, and makes the next request wait for delay.
func (h *host) waitToStart(ctx context.Context, delay time.Duration) error {
	if err := h.next.Acquire(ctx, 1); err != nil {
		return err
	}
	defer h.next.Release(1)
	for { // a Retry-After may move the time while we wait
		left, err := h.timeLeft()
		if err != nil {
			return err
		}
		if left <= 0 {
			h.postpone(delay, nil)
			return nil
		}
		if !pause.For(ctx, left) {
			return ctx.Err()
		}
	}
}

// obeyRetryAfter keeps all requests from h for as long as r asks.
func (c *Client) obeyRetryAfter(h *host, r *Response) {
	if wait := r.retryAfter(); wait > maxRetryAfter {
		r.Err = fmt.Errorf("%w: %s answered %w with a Retry-After of %v, more than the limit of %v",
			ErrRetryLater, h.name, r.Err, wait.Round(time.Second), maxRetryAfter)
		h.postpone(wait, r.Err)
	} else if wait > 0 && c.opts.Polite {
		h.postpone(wait, nil)
	}
}

// postpone lets no request start for d. If refusal is not nil, requests fail
// with it in that time; otherwise they wait.
func (h *host) postpone(d time.Duration, refusal error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if refusal != nil || !now.Before(h.notBefore) { // a mere wait must not replace a refusal that still holds
		h.refusal = refusal
	}
	if until := now.Add(d); until.After(h.notBefore) {
		h.notBefore = until
	}
}

// timeLeft returns how long a request must wait, or why it must fail.
func (h *host) timeLeft() (time.Duration, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if left := time.Until(h.notBefore); left > 0 {
		return left, h.refusal
	}
	return 0, nil
}
