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

	"golang.org/x/sync/semaphore"

	"example.com/spiderlab/kit/web/internal/robots"
	"example.com/spiderlab/kit/web/weburl"
)

// ErrBarred is wrapped by the error for a URL that robots.txt keeps us from.
var ErrBarred = errors.New("barred by robots.txt")

var errNoRobots = errors.New("on asking for robots.txt, without which nothing may be crawled")

const (
	maxRobots         = 500 << 10
	maxCrawlDelay     = 5 * time.Minute
	robotsLife        = 24 * time.Hour // how long a robots.txt is cached
	robotsFailureLife = time.Minute    // and how long the failure to get one
)

// A robotsCache holds one origin's robots.txt.
type robotsCache struct {
	fetching *semaphore.Weighted // held by the caller that fetches it, while the others wait
	file     atomic.Pointer[robotsFile]
}

type robotsFile struct {
	robots.Rules
	err     error // if not nil, why nothing may be fetched
	expires time.Time
}

func (f *robotsFile) fresh() bool { return f != nil && time.Now().Before(f.expires) }

// Allowed returns an error that wraps [ErrBarred] if robots.txt bars url, and
// another if that file cannot be had. It fetches each origin's robots.txt once
// a day. A client that is not Polite allows everything.
func (c *Client) Allowed(ctx context.Context, url string) error {
	if !c.opts.Polite {
		return nil
	}
	url, err := weburl.Clean(url)
	if err != nil {
		return nil // not barred: Do says what is wrong with it
	}
	_, err = c.checkRobots(ctx, Request{URL: url})
	return err
}

// checkRobots returns the Crawl-delay for req, or why it may not be sent.
func (c *Client) checkRobots(ctx context.Context, req Request) (time.Duration, error) {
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

// robotsFile returns an origin's robots.txt, from the cache if that is fresh.
func (c *Client) robotsFile(ctx context.Context, origin string, proxy *url.URL) (*robotsFile, error) {
	c.mu.Lock()
	cache := c.robots[origin]
	if cache == nil {
		cache = &robotsCache{fetching: semaphore.NewWeighted(1)}
		c.robots[origin] = cache
	}
	c.mu.Unlock()

	if file := cache.file.Load(); file.fresh() {
		return file, nil
	}
	if err := cache.fetching.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer cache.fetching.Release(1)
	old := cache.file.Load()
	if old.fresh() {
		return old, nil // fetched while we waited
	}
	do := func(ctx context.Context, req Request) *Response { // not c.Do, which would ask for robots.txt first
		return c.retry(ctx, call{Request: req, forRobots: true})
	}
	r, _ := follow(ctx, Request{URL: origin + "/robots.txt", Proxy: proxy}, do, (*Response).IsRedirect)
	defer r.Release()
	if ctx.Err() != nil || r.Sent.IsZero() {
		return nil, cmp.Or(ctx.Err(), r.Err) // cancelled or never sent, which says nothing of the site: cache nothing
	}
	file := newRobotsFile(r, old)
	if file.err == nil {
		c.updateStats(func(s *Stats) { s.CrawlDelay = max(s.CrawlDelay, file.Delay) })
	}
	cache.file.Store(file)
	return file, nil
}

// newRobotsFile follows RFC 9309: a missing file allows everything, and one that
// cannot be reached allows nothing, unless there is an old copy to go by.
func newRobotsFile(r *Response, old *robotsFile) *robotsFile {
	missing := isClientError(r.Status) || r.Status/100 == 3 // a redirect that leads nowhere
	if r.Err != nil && !missing {
		file := &robotsFile{expires: time.Now().Add(robotsFailureLife)}
		if old != nil && old.err == nil {
			file.Rules = old.Rules
		} else {
			file.err = unreachable(r)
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
// lines only, since a rule that is cut short would match other paths.
func readRobots(r *Response, resp *http.Response, cancel context.CancelFunc) error {
	if r.Status >= 300 {
		drain(resp, cancel)
		return nil
	}
	body, err := decompress(resp)
	if err != nil {
		return err
	}
	err = r.readUpTo(maxRobots+1, body, 0)
	if len(r.Body) > maxRobots {
		r.Body = r.Body[:bytes.LastIndexAny(r.Body, "\r\n")+1]
	}
	return err
}

// unreachable returns the error for a robots.txt that could not be fetched. It
// puts the cause first. As robots.txt is the first request, that is most often
// a site that is down or a URL that is mistyped.
func unreachable(r *Response) error {
	hint := ""
	_, badName := errors.AsType[*net.DNSError](r.Err)
	if scheme, site, _ := weburl.Split(r.URL); scheme == "https" && r.Status == 0 && !badName {
		hint = fmt.Sprintf(" (if the site has no HTTPS, try http://%s/)", site)
	}
	return fmt.Errorf("%w, %w%s", r.Err, errNoRobots, hint)
}
