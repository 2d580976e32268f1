package web

import (
	"cmp"
	"context"
)

// Get fetches a page for a crawler that has a seen set. It leaves a redirect
// for the crawler to follow, as the page's one link.
//
// The exception is a site that sends us off for a cookie and back again: /a
// redirects to /set, and /set to /a. The crawler has seen /a and would never ask
// again, so Get does, and returns that page as the answer to /set.
func (c *Client) Get(ctx context.Context, url string) *Response {
	last := &Response{}
	do := func(ctx context.Context, req Request) *Response {
		r := c.Do(ctx, req)
		r.Sent, r.Pauses = cmp.Or(last.Sent, r.Sent), append(last.Pauses, r.Pauses...)
		last = r
		return r
	}
	r, hops := follow(ctx, Request{URL: url}, do, c.leadsBackWithCookie)
	r.finalURL, r.URL = r.URL, hops[0]
	return r
}

// A redirect is where a URL led, and with which cookies it was asked for.
type redirect struct {
	to         string
	jarVersion int64
}

// leadsBackWithCookie remembers r if it is a redirect. It reports whether r
// closes a loop of redirects, to a URL that has yet to get the newest cookies.
func (c *Client) leadsBackWithCookie(r *Response) bool {
	next, ok := r.Redirect(Request{})
	if !ok {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.redirects[r.URL] = redirect{next.URL, r.jarVersion}
	url := next.URL
	for range maxRedirects {
		if url == r.URL {
			return c.redirects[next.URL].jarVersion < c.jarVersion.Load()
		}
		url = c.redirects[url].to
	}
	return false
}

// baseURL returns the URL that r's links are relative to.
func (r *Response) baseURL() string { return cmp.Or(r.finalURL, r.URL) }
