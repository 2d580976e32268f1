package web

import (
	"cmp"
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
	Retries int           // further attempts after a temporary failure
	Conns   int           // idle connections kept for each host
	Polite  bool          // obey robots.txt and Crawl-delay; let Retry-After delay a whole host
	PerHost int           // requests at once to a host that is not loopback; 0 means no limit
	AnyType bool          // read every body: those that are not HTML, and those of error pages
	Login   weburl.Login  // sent to its own site only

	// Each of these replaces a part of the client. Nil means the built-in one.
	Transport http.RoundTripper // only the built-in one uses proxies
	Jar       Jar
	Limiter   Limiter
}

// A Client fetches pages. It is safe for concurrent use, and once a call's
// context is cancelled the call returns at once, with an error.
type Client struct {
	opts       Options
	envProxy   func(*url.URL) (*url.URL, error)
	sockets    *semaphore.Weighted // a request in flight holds one, so that the process cannot run out
	jarVersion atomic.Int64        // goes up each time a response sets cookies; see Get

	mu        sync.Mutex // guards the fields below
	hosts     map[string]*host
	robots    map[string]*robotsCache // by origin: scheme, host and port
	redirects map[string]redirect     // those that Get has met, by the URL that answered
	stats     Stats
}

// Stats describe a client's requests so far, except those for robots.txt.
type Stats struct {
	InFlight     int
	PeakInFlight int
	Retries      int
	Wait         time.Duration // the sum of the times of all requests
	Held         time.Duration // the sum of the times that a host's limits held requests back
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
