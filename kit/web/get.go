package web

import (
	"cmp"
	"context"
	"time"
)

// Get fetches a page for a crawler that has a seen set. Nearly always that is
// one call of [Client.Do]: a redirect is left for the crawler to follow, as the
// page's one link.
//
// The rest of this file is for one exception, a site that sends us off for a
// cookie and back again: /a redirects to /set, and /set to /a. The crawler has
// seen /a and would never ask again, so Get does, and returns that page as the
// answer to /set.
func (c *Client) Get(ctx context.Context, url string) *Response {
	var sent time.Time        // of the first request
	var pauses [][2]time.Time // of them all
	do := func(ctx context.Context, req Request) *Response {
		r := c.Do(ctx, req)
		sent, pauses = cmp.Or(sent, r.Sent), append(pauses, r.Pauses...)
		return r
	}
	r, hops := follow(ctx, Request{URL: url}, do, c.leadsBackWithCookie)
	r.finalURL = r.URL
	r.URL, r.Sent, r.Pauses = hops[0], sent, pauses
	return r
}

// A redirect is where a URL led, and with which cookies it was asked for.
type redirect struct {
	to         string
	jarVersion int64
}

// leadsBackWithCookie remembers r if it is a redirect. It reports whether r
// closes a loop of redirects, and cookies have been set since its target was
// last asked for: only then could asking again give another answer.
func (c *Client) leadsBackWithCookie(r *Response) bool {
	target, ok := r.location()
	if !ok {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.redirects[r.URL] = redirect{target, r.jarVersion}
	url := target
	for range maxRedirects {
		if url == r.URL {
			return c.redirects[target].jarVersion < c.jarVersion.Load()
		}
		url = c.redirects[url].to
	}
	return false
}

// baseURL returns the URL that r's links are relative to.
func (r *Response) baseURL() string { return cmp.Or(r.finalURL, r.URL) }
