package web

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/sync/semaphore"

	"example.com/spiderlab/kit/web/weburl"
)

// Options configure a [Client]. The zero value sets no limits and ignores robots.txt.
type Options struct {
	Timeout time.Duration // for each attempt, body included; 0 means none
	Retries int           // further attempts after a failure that may pass
	Conns   int           // idle connections kept for each host
	Polite  bool          // obey robots.txt and Crawl-delay; let Retry-After delay a whole host
	PerHost int           // requests at once to a host that is not loopback; 0 means no limit
	AnyType bool          // read every body: those that are not HTML, and those of error pages
	Login   weburl.Login

	// Each of these replaces a part of the client. Nil means its own.
	Transport http.RoundTripper // only the client's own uses proxies
	Jar       Jar
	Limiter   Limiter
}

// A Client fetches pages. It is safe for concurrent use, and once a call's
// context is cancelled the call returns at once, with an error.
type Client struct {
	opts       Options
	envProxy   func(*url.URL) (*url.URL, error)
	sockets    *semaphore.Weighted // one for each request in flight
	jarVersion atomic.Int64        // counts the responses that have set cookies

	mu        sync.Mutex // guards the fields below
	hosts     map[string]*host
	robots    map[string]*robotsCache // by origin
	redirects map[string]redirect     // those that Get has met, by the URL that answered
	stats     Stats
}

// Stats describe a client's requests so far, except those for robots.txt.
type Stats struct {
	InFlight     int
	PeakInFlight int
	Retries      int
	Wait         time.Duration // the sum of the times of all requests
	Held         time.Duration // the sum of all waits for a host's limits
	CrawlDelay   time.Duration // the longest that a robots.txt has asked for
	SocketLimit  int           // the most requests at once that this machine allows; 0 with Options.Transport
}

// NewClient returns a client with no connections.
func NewClient(opts Options) *Client {
	c := &Client{
		opts:      opts,
		envProxy:  httpproxy.FromEnvironment().ProxyFunc(),
		hosts:     map[string]*host{},
		robots:    map[string]*robotsCache{},
		redirects: map[string]redirect{},
	}
	if opts.Transport == nil {
		c.opts.Transport = c.newTransport()
		c.stats.SocketLimit = maxSockets()
	}
	c.sockets = semaphore.NewWeighted(int64(cmp.Or(c.stats.SocketLimit, math.MaxInt)))
	if opts.Jar == nil {
		c.opts.Jar = NewJar()
	}
	return c
}

// Close closes the client's idle connections.
func (c *Client) Close() {
	if t, ok := c.opts.Transport.(interface{ CloseIdleConnections() }); ok {
		t.CloseIdleConnections()
	}
}

// Stats returns a snapshot.
func (c *Client) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stats
}

func (c *Client) updateStats(update func(*Stats)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	update(&c.stats)
}

// Do fetches one URL, if robots.txt allows, and retries a failure that may
// pass. It follows no redirect, and never returns nil.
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

// A call is a request whose URL is clean and may be fetched.
type call struct {
	Request
	crawlDelay time.Duration
	forRobots  bool // it asks for robots.txt, and not for a page
}

// attempt waits until the host and this machine have room, and fetches once.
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
	jarVersion := c.addCookies(req) // only now: some may have come in during the wait
	r := c.fetch(withProxy(ctx, call.Proxy), req, read)
	r.URL, r.Sent, r.jarVersion = call.URL, sent, jarVersion
	c.keepCookies(req.URL, r.Header)
	c.obeyRetryAfter(host, r)
	return r
}
