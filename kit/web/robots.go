package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"example.com/spiderlab/kit/web/internal/robots"
	"example.com/spiderlab/kit/web/weburl"
)

// ErrBarred is wrapped by the error for a URL that robots.txt keeps us from.
var ErrBarred = errors.New("barred by robots.txt")

// How long the outcome of asking for robots.txt stands.
const (
	robotsLife        = 24 * time.Hour
	robotsFailureLife = time.Minute
)

// A robotsCache holds one origin's robots.txt.
type robotsCache struct {
	fetching semaphore // held by the one caller that asks for all
	file     atomic.Pointer[robotsFile]
}

type robotsFile struct {
	robots.Rules
	err     error // if not nil, why everything is barred
	expires time.Time
}

func (f *robotsFile) fresh() bool { return f != nil && time.Now().Before(f.expires) }

// Allowed returns an error that wraps [ErrBarred] if robots.txt bars url, and
// the context's error if that ends first. It fetches each origin's robots.txt
// once a day. A client that is not Polite allows everything.
func (c *Client) Allowed(ctx context.Context, url string) error {
	if !c.opts.Polite {
		return nil
	}
	url, err := weburl.Clean(url)
	if err != nil {
		return nil // not barred: Do says what is wrong with it
	}
	_, err = c.consultRobots(ctx, Request{URL: url})
	return err
}

// consultRobots returns the Crawl-delay for req, or why it may not be sent.
func (c *Client) consultRobots(ctx context.Context, req Request) (time.Duration, error) {
	if !c.opts.Polite {
		return 0, nil
	}
	_, _, target := weburl.Split(req.URL)
	file, err := c.robotsFile(ctx, req.URL[:len(req.URL)-len(target)], req.Proxy)
	if err != nil {
		return 0, err
	}
	if file.err != nil {
		return 0, file.err
	}
	if rule, barred := file.Bars(target); barred {
		return 0, permanent{fmt.Errorf("%w: Disallow %.200q", ErrBarred, rule)}
	}
	return file.Delay, nil
}

func (c *Client) robotsFile(ctx context.Context, origin string, proxy *url.URL) (*robotsFile, error) {
	c.mu.Lock()
	cache := c.robots[origin]
	if cache == nil {
		cache = &robotsCache{fetching: newSemaphore(1)}
		c.robots[origin] = cache
	}
	c.mu.Unlock()

	if file := cache.file.Load(); file.fresh() {
		return file, nil
	}
	if err := cache.fetching.acquire(ctx); err != nil {
		return nil, err
	}
	defer cache.fetching.release()
	old := cache.file.Load()
	if old.fresh() {
		return old, nil // fetched while we waited
	}
	r, _ := follow(Request{URL: origin + "/robots.txt", Proxy: proxy}, func(req Request) *Response {
		return c.retry(ctx, exchange{Request: req, read: readRobots})
	})
	defer r.Release()
	if ctx.Err() != nil || errors.Is(r.Err, errNoTurn) {
		return nil, cmp.Or(ctx.Err(), r.Err) // says nothing of the site, so is not kept
	}
	file := newRobotsFile(r, old)
	if file.err == nil {
		c.count(func(s *Stats) { s.CrawlDelay = max(s.CrawlDelay, file.Delay) })
	}
	cache.file.Store(file)
	return file, nil
}

// newRobotsFile follows RFC 9309: a missing file allows everything, and one that
// cannot be reached allows nothing, unless there is an old copy to go by.
func newRobotsFile(r *Response, old *robotsFile) *robotsFile {
	missing := r.clientError() || r.Status/100 == 3 // a redirect that leads nowhere
	if r.Err != nil && !missing {
		file := &robotsFile{expires: time.Now().Add(robotsFailureLife)}
		if old != nil && old.err == nil {
			file.Rules = old.Rules
		} else {
			file.err = permanent{unreachable(r)}
		}
		return file
	}
	file := &robotsFile{Rules: robots.Parse(r.Body, userAgent), expires: time.Now().Add(robotsLife)}
	if file.Delay > maxCrawlDelay {
		file.err = permanent{fmt.Errorf("%w: its Crawl-delay of %v is more than the limit of %v", ErrBarred, file.Delay, maxCrawlDelay)}
	}
	return file
}

// readRobots is the bodyReader for robots.txt. Past the limit it keeps whole
// lines only, as half a rule is another rule.
func readRobots(r *Response, resp *http.Response, hangUp context.CancelFunc) error {
	if r.Status >= 300 {
		drain(resp, hangUp)
		return nil
	}
	err := r.readUpTo(maxRobots+1, resp)
	if len(r.Body) > maxRobots {
		r.Body = r.Body[:bytes.LastIndexAny(r.Body, "\r\n")+1]
	}
	return err
}

// An unreachableError names its cause. As robots.txt is the first request, that
// is most often a site that is down or a URL that is mistyped.
type unreachableError struct {
	text  string
	cause error
}

func unreachable(r *Response) error {
	text := fmt.Sprintf("%v, on asking for robots.txt, without which nothing may be crawled", r.Err)
	_, badName := errors.AsType[*net.DNSError](r.Err)
	if scheme, site, _ := weburl.Split(r.URL); scheme == "https" && r.Status == 0 && !badName {
		text += fmt.Sprintf(" (if the site has no HTTPS, try http://%s/)", site)
	}
	return unreachableError{text, r.Err}
}

func (e unreachableError) Error() string   { return e.text }
func (e unreachableError) Unwrap() []error { return []error{ErrBarred, e.cause} }
