package requestqueue

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

// A Request says what to fetch, and what to do with the answer. Only URL is
// required.
type Request[T any] struct {
	Method string // "" means GET
	URL    string // as people type it: the scheme is optional, and user:password@ logs in
	Header http.Header
	Body   []byte

	// Parse runs in a worker, unless the fetch failed. It may keep resp.
	Parse func(resp *web.Response) (T, error)

	// Callback runs afterwards, on failure too, and never at the same time as another.
	Callback func(Result[T])

	err error // why Follow could make no URL
}

// clone lets the caller of Add use its header and body again.
func (r Request[T]) clone() Request[T] {
	r.Header, r.Body = r.Header.Clone(), bytes.Clone(r.Body)
	return r
}

func (r Request[T]) webRequest() web.Request {
	return web.Request{Method: r.Method, URL: r.URL, Header: r.Header, Body: r.Body}
}

// A Result is what came of a request, good or bad.
type Result[T any] struct {
	Request Request[T] // as it was added
	URL     string     // where it ended, after redirects; "" if it never started
	Status  int        // 0 if there was no answer
	Value   T          // from Parse
	Err     error      // no answer, a status from 400 up, Parse's error or panic, or ErrCanceled
	ErrBody []byte     // what the server sent with a status from 400 up
}

// ErrCanceled is wrapped, along with the context's cause, by the error of a
// request that was cut off or never started because its queue was cancelled.
var ErrCanceled = errors.New("the queue was cancelled")

// canceled returns nil until ctx is cancelled, and then an error that wraps [ErrCanceled].
func canceled(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrCanceled, context.Cause(ctx))
}

// fetchAndParse fetches and parses r.Request, and returns what belongs in r.Err.
func (r *Result[T]) fetchAndParse(ctx context.Context, fetch func(context.Context, web.Request) *web.Response) (err error) {
	if err := cmp.Or(canceled(ctx), r.Request.err); err != nil {
		return err
	}
	resp := fetch(ctx, r.Request.webRequest())
	r.URL, r.Status = resp.URL, resp.Status
	if resp.Err != nil {
		r.ErrBody = resp.Body
		return cmp.Or(canceled(ctx), resp.Err)
	}
	if r.Request.Parse != nil {
		r.Value, err = r.Request.Parse(resp)
	}
	return err
}

// Follow returns a GET request for a link as r's page wrote it, such as
// "?page=2", with the same Parse and Callback. The header and any login go
// along only to the site that was first asked, and never from https to http.
// If the link is empty or not a URL, the request will fail and say so.
func (r Result[T]) Follow(link string) Request[T] {
	next := Request[T]{Parse: r.Request.Parse, Callback: r.Request.Callback}
	if strings.TrimSpace(link) == "" {
		next.err = errors.New("the link is empty") // it would lead to this page, again and again
		return next
	}
	if next.URL, next.err = weburl.Resolve(r.URL, link); next.err != nil {
		next.err = fmt.Errorf("a link from %s: %w", r.URL, next.err)
		return next
	}
	if first, err := normalize(r.Request.webRequest()); err == nil && weburl.SharesCredentials(first.URL, next.URL) {
		next.Header = first.Header
	}
	return next
}
