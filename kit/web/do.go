package web

import (
	"cmp"
	"context"
	"time"

	"example.com/spiderlab/internal/pause"
	"example.com/spiderlab/kit/web/weburl"
)

// Do fetches one URL, if robots.txt allows, and retries a temporary
// failure. It follows no redirect, and never returns nil.
func (c *Client) Do(ctx context.Context, req Request) *Response {
	var err error
	if req.URL, err = weburl.Clean(req.URL); err != nil {
		return &Response{URL: req.URL, Err: permanent{err}}
	}
	delay, err := c.checkRobots(ctx, req)
	if err != nil {
		return &Response{URL: req.URL, Err: err}
	}
	return c.retry(ctx, call{Request: req, crawlDelay: delay})
}

// A call is a request that has passed the checks in Do, or that asks for robots.txt.
type call struct {
	Request
	crawlDelay time.Duration // from the site's robots.txt
	forRobots  bool          // it asks for robots.txt, and so stays out of the Stats
}

// retry makes attempts until one succeeds, fails for good, or is the last allowed.
func (c *Client) retry(ctx context.Context, call call) *Response {
	r := c.attempt(ctx, call)
	for retries := range c.opts.Retries {
		wait, ok := r.RetryWait(call.Request, retries)
		if !ok {
			break
		}
		r.Release()
		failed, failedAt := r, time.Now()
		if !pause.For(ctx, wait) {
			r.Err = ctx.Err()
			break
		}
		if !call.forRobots {
			c.updateStats(func(s *Stats) { s.Retries++ })
		}
		r = c.attempt(ctx, call)
		// The response tells of the earlier attempts too.
		r.Pauses = append(failed.Pauses, [2]time.Time{failedAt, cmp.Or(r.Sent, time.Now())})
		r.Sent = cmp.Or(failed.Sent, r.Sent)
	}
	return r
}

// attempt waits until the host's limits allow a request and a socket is free,
// and then fetches once.
func (c *Client) attempt(ctx context.Context, call call) *Response {
	req, err := c.httpRequest(call.Request)
	if err != nil {
		return &Response{URL: call.URL, Err: permanent{err}}
	}

	host := c.host(call.URL)
	release, err := c.waitForHost(ctx, host, call.crawlDelay)
	if err != nil {
		return &Response{URL: call.URL, Err: err}
	}
	defer release()
	if err := c.sockets.Acquire(ctx, 1); err != nil {
		return &Response{URL: call.URL, Err: err}
	}
	defer c.sockets.Release(1)

	sent := time.Now()
	read := readRobots
	if !call.forRobots {
		read = c.readPage
		c.updateStats(func(s *Stats) { s.InFlight++; s.PeakInFlight = max(s.PeakInFlight, s.InFlight) })
		defer c.updateStats(func(s *Stats) { s.InFlight--; s.Wait += time.Since(sent) })
	}
	jarVersion := c.jarVersion.Load()
	c.addCookies(req) // only now, as more may have come in during the waits
	r := c.fetch(withProxy(ctx, call.Proxy), req, read)
	r.URL, r.Sent, r.jarVersion = call.URL, sent, jarVersion
	c.keepCookies(req.URL, r.Header)
	c.obeyRetryAfter(host, r)
	return r
}
