package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"example.com/spiderlab/kit/web/weburl"
)

// IsRedirect reports whether r sends the client to another URL.
func (r *Response) IsRedirect() bool {
	switch r.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return r.Header.Get("Location") != ""
	}
	return false
}

// Redirect returns the request that a browser would make next, where r is the
// answer to req. It reports false unless r redirects to an http or https URL.
func (r *Response) Redirect(req Request) (next Request, ok bool) {
	if r.Err != nil || !r.IsRedirect() {
		return Request{}, false
	}
	target, err := weburl.Resolve(r.URL, r.Header.Get("Location"))
	if err != nil {
		return Request{}, false
	}
	next = req
	next.URL, next.Header = target, http.Header{}
	addHeader(next.Header, req.Header)
	if r.Status == http.StatusSeeOther && req.Method != http.MethodHead ||
		r.Status <= http.StatusFound && req.Method == http.MethodPost {
		next.Method, next.Body = "", nil
		for _, name := range []string{"Content-Encoding", "Content-Language", "Content-Location", "Content-Type"} {
			next.Header.Del(name)
		}
	}
	if !weburl.SharesCredentials(r.URL, target) {
		maps.DeleteFunc(next.Header, mayBeSecret)
	}
	return next, true
}

// mayBeSecret reports whether a header could hold a key, as any of a site's own could.
func mayBeSecret(name string, _ []string) bool {
	return name != "User-Agent" && !strings.HasPrefix(name, "Accept") && !strings.HasPrefix(name, "Content-")
}

// wantsCookieBack reports whether r sets a cookie and redirects to req itself.
func (r *Response) wantsCookieBack(req Request) bool {
	if r.Header["Set-Cookie"] == nil {
		return false
	}
	next, ok := r.Redirect(req)
	return ok && next.URL == req.URL && cmp.Or(next.Method, http.MethodGet) == cmp.Or(req.Method, http.MethodGet)
}

// Follow is like [Client.Do], but follows redirects as a browser does, to any
// site. It returns the last response, and every URL asked for, in order.
func (c *Client) Follow(ctx context.Context, req Request) (r *Response, hops []string) {
	return follow(req, func(req Request) *Response { return c.Do(ctx, req) })
}

func follow(req Request, do func(Request) *Response) (r *Response, hops []string) {
	for {
		r = do(req)
		if r.Err == nil && r.IsRedirect() {
			req, r.Err = r.NextHop(req, hops)
		}
		hops = append(hops, r.URL)
		if r.Err != nil || !r.IsRedirect() {
			return r, hops
		}
	}
}

// NextHop is [Response.Redirect] within the limits on a chain of redirects.
// r must be a redirect, and via lists the URLs that redirected before it.
func (r *Response) NextHop(req Request, via []string) (Request, error) {
	next, ok := r.Redirect(req)
	visits := 0
	for _, url := range append(slices.Clip(via), r.URL) {
		if url == next.URL {
			visits++
		}
	}
	switch {
	case !ok:
		return req, permanent{errors.New("a redirect that leads to no http or https URL")}
	case visits >= maxVisits:
		return req, permanent{fmt.Errorf("too many redirects: a loop leads back to %s", next.URL)}
	case len(via) >= maxRedirects:
		return req, permanent{fmt.Errorf("too many redirects: the limit is %d", maxRedirects)}
	}
	return next, nil
}
