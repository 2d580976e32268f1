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

// Redirect returns the request that a browser would make next, where r is the
// answer to req. It reports false unless r redirects to an http or https URL.
func (r *Response) Redirect(req Request) (next Request, ok bool) {
	if r.Err != nil || !r.IsRedirect() {
		return Request{}, false
	}
	target, err := weburl.Resolve(r.baseURL(), r.Header.Get("Location"))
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

// NextHop is [Response.Redirect] with [CheckRedirect]. r must be a redirect, and
// via lists the URLs that redirected before it.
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

// follow is the redirect loop. It goes on for as long as wanted says so.
func follow(ctx context.Context, req Request, do func(context.Context, Request) *Response, wanted func(*Response) bool) (r *Response, hops []string) {
	for {
		r = do(ctx, req)
		hops = append(hops, r.URL)
		if r.Err != nil || !wanted(r) {
			return r, hops
		}
		if req, r.Err = r.NextHop(req, hops[:len(hops)-1]); r.Err != nil {
			return r, hops
		}
	}
}
