package web

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"example.com/spiderlab/internal/pause"
	"example.com/spiderlab/kit/web/weburl"
)

// A semaphore bounds how many hold it at once. A nil one has no bound.
type semaphore chan struct{}

func newSemaphore(n int) semaphore {
	if n <= 0 {
		return nil
	}
	return make(semaphore, n)
}

func (s semaphore) acquire(ctx context.Context) error {
	if ctx.Err() != nil || s == nil {
		return ctx.Err()
	}
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s semaphore) release() {
	if s != nil {
		<-s
	}
}

// A host says when the next request to one host name may start.
type host struct {
	name  string
	slots semaphore // one for each request in flight
	front semaphore // held by the one request that is watching the clock

	mu        sync.Mutex
	notBefore time.Time
}

func (c *Client) host(name string) *host {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.hosts[name]
	if h == nil {
		h = &host{name: name, front: newSemaphore(1)}
		if !weburl.IsLoopback(name) {
			h.slots = newSemaphore(c.opts.PerHost)
		}
		c.hosts[name] = h
	}
	return h
}

var errNoTurn = errors.New("waiting for a turn")

// A TurnFunc blocks until fewer than limit requests to host are in flight and
// delay has passed since the last one started. Either may be 0, for no such
// bound; when both are, it is not called. The client calls release when the
// request is over.
type TurnFunc func(ctx context.Context, host string, limit int, delay time.Duration) (release func(), err error)

// ShareTurns replaces the wait for a host's turn, so that several processes
// can keep one limit. Call it before the first request.
func (c *Client) ShareTurns(turn TurnFunc) { c.sharedTurn = turn }

// takeTurn waits until both h and this machine have room for a request.
func (c *Client) takeTurn(ctx context.Context, h *host, delay time.Duration) (func(), error) {
	release, err := c.hostTurn(ctx, h, delay)
	if err != nil {
		return nil, err
	}
	if err := c.sockets.acquire(ctx); err != nil {
		release()
		return nil, err
	}
	return func() { c.sockets.release(); release() }, nil
}

func (c *Client) hostTurn(ctx context.Context, h *host, delay time.Duration) (func(), error) {
	bounded := h.slots != nil || delay > 0
	if !bounded && h.timeLeft() <= 0 {
		return func() {}, nil
	}
	began := time.Now()
	defer c.count(func(s *Stats) { s.Held += time.Since(began) })

	if bounded && c.sharedTurn != nil {
		if err := h.pace(ctx, 0); err != nil { // Retry-After is still ours to keep
			return nil, err
		}
		release, err := c.sharedTurn(ctx, h.name, cap(h.slots), delay)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errNoTurn, err)
		}
		return release, nil
	}
	if err := h.slots.acquire(ctx); err != nil {
		return nil, err
	}
	if err := h.pace(ctx, delay); err != nil {
		h.slots.release()
		return nil, err
	}
	return h.slots.release, nil
}

// pace waits until h is no longer held, then holds it for delay.
func (h *host) pace(ctx context.Context, delay time.Duration) error {
	if err := h.front.acquire(ctx); err != nil {
		return err
	}
	defer h.front.release()
	// A loop, because a Retry-After may lengthen the hold meanwhile.
	for left := h.timeLeft(); left > 0; left = h.timeLeft() {
		if !pause.For(ctx, left) {
			return ctx.Err()
		}
	}
	h.holdFor(delay)
	return nil
}

// holdFor lets no request start for d.
func (h *host) holdFor(d time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if until := time.Now().Add(d); until.After(h.notBefore) {
		h.notBefore = until
	}
}

func (h *host) timeLeft() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Until(h.notBefore)
}
