package engine

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"time"

	"example.com/spiderlab/kit/web"
)

// A Download carries out a request. It must return soon after ctx is cancelled.
type Download func(ctx context.Context, req Request) Outcome

// An Outcome is what came of a request. The zero Outcome drops it.
type Outcome struct {
	Response *web.Response
	Next     *Request // if set, it is scheduled in the request's place, with the same callback
}

// A Middleware stands between the engine and the network. It may change req
// and call next, answer by itself, or reschedule. Several run at once.
type Middleware func(ctx context.Context, req Request, next Download) Outcome

// chain returns the downloader's layers as one: retries, redirects, the
// spider's own middleware, and the client with its robots.txt and cookies.
func (s *Spider[Item]) chain(client *web.Client) Download {
	download, layers := s.Download, append([]Middleware{ownHeader}, s.Middleware...)
	if download != nil {
		layers = append(layers, noteSent)
	} else {
		download = func(ctx context.Context, req Request) Outcome {
			return Outcome{Response: client.Do(ctx, req.webRequest())}
		}
		layers = append([]Middleware{retry(*s.Retries), redirect}, layers...)
	}
	for _, layer := range slices.Backward(layers) {
		next := download
		download = func(ctx context.Context, req Request) Outcome { return layer(ctx, req, next) }
	}
	return download
}

// retry reschedules a temporary failure: later, and behind the other work.
func retry(retries int) Middleware {
	return func(ctx context.Context, req Request, next Download) Outcome {
		out := next(ctx, req)
		if out.Response != nil && out.Next == nil && req.Retried < retries {
			if wait, ok := out.Response.RetryWait(req.webRequest(), req.Retried); ok {
				req.Priority--
				req.NotBefore = time.Now().Add(wait)
				out.Next = &req
			}
		}
		return out
	}
}

// redirect reschedules a request for where it was sent, ahead of the other
// work. There it meets that host's limits, and the seen set.
func redirect(ctx context.Context, req Request, next Download) Outcome {
	out := next(ctx, req)
	r := out.Response
	if r == nil || out.Next != nil || r.Err != nil || !r.IsRedirect() {
		return out
	}
	to, err := r.NextHop(req.webRequest(), req.Via)
	if err != nil {
		r.Err = err
		return out
	}
	req.Via = append(slices.Clip(req.Via), req.URL) // so a redirect to itself is no retry
	req.Method, req.URL, req.Header, req.Body = to.Method, to.URL, to.Header, to.Body
	req.Priority++
	return Outcome{Response: r, Next: &req}
}

// ownHeader gives the layers below it a header of their own, so that what they
// add for one host does not follow a redirect to another. It also completes
// a response that they made without a URL.
func ownHeader(ctx context.Context, req Request, next Download) Outcome {
	header := http.Header{}
	for name, values := range req.Header {
		header[http.CanonicalHeaderKey(name)] = slices.Clone(values)
	}
	req.Header = header
	out := next(ctx, req)
	if r := out.Response; r != nil && r.URL == "" {
		own := *r
		own.URL, out.Response = req.URL, &own
	}
	return out
}

// noteSent records when a spider's own Download was called, as the client would.
func noteSent(ctx context.Context, req Request, next Download) Outcome {
	sent := time.Now()
	out := next(ctx, req)
	if r := out.Response; r != nil && r.Sent.IsZero() {
		own := *r
		own.Sent, out.Response = sent, &own
	}
	return out
}

// UserAgent gives each request that names no user agent one of these, at random.
func UserAgent(name string, more ...string) Middleware {
	names := append([]string{name}, more...)
	return func(ctx context.Context, req Request, next Download) Outcome {
		req.Header.Set("User-Agent", cmp.Or(req.Header.Get("User-Agent"), names[rand.N(len(names))]))
		return next(ctx, req)
	}
}

// Proxy sends each request that names no proxy through one of these, at random.
func Proxy(proxy *url.URL, more ...*url.URL) Middleware {
	proxies := append([]*url.URL{proxy}, more...)
	return func(ctx context.Context, req Request, next Download) Outcome {
		req.Proxy = cmp.Or(req.Proxy, proxies[rand.N(len(proxies))])
		return next(ctx, req)
	}
}
