package web

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"

	"example.com/spiderlab/kit/web/weburl"
)

// Options configure a [Client]. The zero value has no limits and no manners.
type Options struct {
	Timeout time.Duration // for each attempt, body included; 0 means none
	Retries int           // further attempts after a failure that may pass
	Conns   int           // idle connections kept for each host
	Polite  bool          // obey robots.txt and Crawl-delay; let Retry-After hold back a whole host
	PerHost int           // requests at once to a host that is not loopback; 0 means no limit
	AnyType bool          // read every body: those that are not HTML, and those of error pages
	Login   weburl.Login

	// Transport sends the requests. If nil, it is an [http.Transport] tuned
	// for crawling. Only that one heeds proxies.
	Transport http.RoundTripper
}

// A Client fetches pages. It is safe for concurrent use, and once a call's
// context is cancelled the call returns at once, with an error.
type Client struct {
	opts       Options
	transport  http.RoundTripper
	envProxy   func(*url.URL) (*url.URL, error)
	jar        *jar
	sockets    semaphore
	sharedTurn TurnFunc

	mu     sync.Mutex // guards the fields below
	hosts  map[string]*host
	robots map[string]*robotsCache // by origin
	stats  Stats
}

// NewClient returns a client with no cookies and no connections.
func NewClient(opts Options) *Client {
	c := &Client{
		opts:      opts,
		transport: opts.Transport,
		envProxy:  httpproxy.FromEnvironment().ProxyFunc(),
		jar:       newJar(),
		hosts:     map[string]*host{},
		robots:    map[string]*robotsCache{},
	}
	if c.transport == nil {
		c.sockets = newSemaphore(maxSockets())
		c.transport = c.newTransport()
	}
	return c
}

// Close closes the client's idle connections.
func (c *Client) Close() {
	if t, ok := c.transport.(interface{ CloseIdleConnections() }); ok {
		t.CloseIdleConnections()
	}
}

// Do fetches one URL, if robots.txt allows, and retries what may pass. It
// never returns nil. It follows no redirect, except that of a page which sets
// a cookie and names itself.
func (c *Client) Do(ctx context.Context, req Request) *Response {
	var err error
	if req.URL, err = weburl.Clean(req.URL); err != nil {
		return &Response{URL: req.URL, Err: permanent{err}}
	}
	delay, err := c.consultRobots(ctx, req)
	if err != nil {
		return &Response{URL: req.URL, Err: err}
	}
	x := exchange{Request: req, delay: delay, read: c.readPage, counted: true}
	r := c.retry(ctx, x)
	for tries := 1; tries < maxVisits && r.wantsCookieBack(req); tries++ {
		first := r.Sent
		r = c.retry(ctx, x)
		r.Sent = first
	}
	return r
}

// An exchange is a request with a clean URL, and how to carry it out.
type exchange struct {
	Request
	delay   time.Duration // the host's Crawl-delay
	read    bodyReader
	counted bool // in Stats, as pages are and robots.txt is not
}

// attempt waits for a turn and fetches once.
func (c *Client) attempt(ctx context.Context, x exchange) *Response {
	req, err := c.wireRequest(x.Request)
	if err != nil {
		return &Response{URL: x.URL, Err: err}
	}
	host := c.host(weburl.Host(x.URL))
	release, err := c.takeTurn(ctx, host, x.delay)
	if err != nil {
		return &Response{URL: x.URL, Err: err}
	}
	defer release()

	c.jar.addTo(req) // only now: cookies may have come in during the wait
	sent := time.Now()
	if x.counted {
		c.countStart()
		defer c.countEnd(sent)
	}
	r := c.fetch(withProxy(ctx, x.Proxy), req, x.read)
	r.URL, r.Sent = x.URL, sent
	c.jar.keep(req.URL, r.Header)
	if wait := r.retryAfter(); c.opts.Polite && 0 < wait && wait <= maxRetryAfter {
		host.holdFor(wait)
	}
	return r
}
