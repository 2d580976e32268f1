package web

import (
	"context"
	"net/http"
)

// fetch sends one request and waits for the whole answer. Nearly all of a
// crawl's time passes here, in the two calls that block.
func (c *Client) fetch(ctx context.Context, req *http.Request, read bodyReader) *Response {
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()

	resp, err := c.opts.Transport.RoundTrip(req.WithContext(ctx)) // blocks until the header is in
	if err != nil {
		return &Response{Err: networkError(ctx, err)}
	}
	defer resp.Body.Close()

	r := &Response{Status: resp.StatusCode, Header: resp.Header}
	err = read(r, resp, cancel) // blocks until the body is in
	if r.Status >= 400 {
		r.Err = statusError(r.Status)
	} else if err != nil {
		r.Err = networkError(ctx, err)
	}
	return r
}

// withTimeout returns the context for one attempt.
func (c *Client) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if c.opts.Timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, c.opts.Timeout, timeoutError(c.opts.Timeout))
}
