package web

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"example.com/spiderlab/kit/web/weburl"
)

const (
	maxRedirects = 20
	maxVisits    = 3 // to one URL in a chain of redirects; cookies make more than one useful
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

// location returns the http or https URL to which r redirects, if it does.
func (r *Response) location() (url string, ok bool) {
	if r.Err != nil || !r.IsRedirect() {
		return "", false
	}
	url, err := weburl.Resolve(r.baseURL(), r.Header.Get("Location"))
	return url, err == nil
}

// Redirect returns the request that a browser would make next, where r is the
// answer to req. It reports false unless r redirects to an http or https URL.
func (r *Response) Redirect(req Request) (next Request, ok bool) {
	target, ok := r.location()
	if !ok {
		return Request{}, false
	}
	next = req
	next.URL, next.Header = target, http.Header{}
	addHeader(next.Header, req.Header)
	// A 303 turns the request into a GET. So do 301 and 302, if it was a POST.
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

// mayBeSecret reports whether a header could hold a password or an API key.
// Sites make up their own names for those, so all but a few count.
func mayBeSecret(name string, _ []string) bool {
	return name != "User-Agent" && !strings.HasPrefix(name, "Accept") && !strings.HasPrefix(name, "Content-")
}

// NextHop is like [Response.Redirect], but returns an error if r leads nowhere,
// or if [CheckRedirect] refuses. via lists the URLs that redirected before r.
func (r *Response) NextHop(req Request, via []string) (Request, error) {
	next, ok := r.Redirect(req)
	if !ok {
		return req, permanent{errors.New("a redirect that leads to no http or https URL")}
	}
	return next, CheckRedirect(append(slices.Clip(via), r.URL), next.URL)
}

// CheckRedirect returns an error if a chain of redirects that has asked for the
// URLs in via may not go on to another.
func CheckRedirect(via []string, to string) error {
	visits := 0
	for _, url := range via {
		if url == to {
			visits++
		}
	}
	if visits >= maxVisits {
		return permanent{fmt.Errorf("too many redirects: a loop leads back to %s", to)}
	}
	if len(via) > maxRedirects {
		return permanent{fmt.Errorf("too many redirects: the limit is %d", maxRedirects)}
	}
	return nil
}

// Follow is like [Client.Do], but follows redirects as a browser does, to any
// site. It returns the last response, and every URL asked for, in order.
func (c *Client) Follow(ctx context.Context, req Request) (r *Response, hops []string) {
	return follow(ctx, req, c.Do, (*Response).IsRedirect)
}

// follow is the redirect loop. It makes each request with do, and stops at the
// first response that fails or for which shouldFollow is false.
func follow(ctx context.Context, req Request, do func(context.Context, Request) *Response, shouldFollow func(*Response) bool) (r *Response, hops []string) {
	for {
		r = do(ctx, req)
		via := hops
		hops = append(hops, r.URL)
		if r.Err != nil || !shouldFollow(r) {
			return r, hops
		}
		req, r.Err = r.NextHop(req, via)
		if r.Err != nil {
			return r, hops
		}
	}
}
