package requestqueue

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"strings"
	"time"

	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

// Options configure a [Queue]. The zero value is ready to use.
type Options struct {
	// Workers is how many requests run at once, and how many connections are
	// kept to a host. 0 means 5, and New panics if it is negative.
	Workers int

	// Discard keeps no result for [Queue.Completed]. Set it when futures or
	// callbacks deal with them all, and memory will not grow with their number.
	Discard bool

	// Web, if set, may change how requests are fetched: the timeout, the
	// retries, or whether robots.txt is obeyed. It is given the defaults.
	Web func(*web.Options)

	// Fetch, if set, replaces all of the fetching, and gets each request as it
	// was added. Workers call it concurrently. It must not return nil, and must
	// return soon after ctx is cancelled.
	Fetch func(ctx context.Context, req web.Request) *web.Response
}

// withDefaults fills in o. closeIdle closes the idle connections of its Fetch.
func (o Options) withDefaults() (_ Options, closeIdle func()) {
	if o.Workers < 0 {
		panic("requestqueue: Options.Workers is negative")
	}
	o.Workers = cmp.Or(o.Workers, 5)
	if o.Fetch != nil {
		return o, func() {}
	}
	settings := web.Options{Timeout: 30 * time.Second, Retries: 2, Conns: o.Workers, Polite: true, AnyType: true}
	if o.Web != nil {
		o.Web(&settings)
	}
	client := web.NewClient(settings)
	o.Fetch = func(ctx context.Context, req web.Request) *web.Response {
		req, err := normalize(req)
		if err != nil {
			return &web.Response{Err: err}
		}
		resp, _ := client.Follow(ctx, req)
		return resp
	}
	return o, client.Close
}

// normalize cleans up a request as people write it. A login moves from the URL to
// the header, where it holds for this request and no other.
func normalize(req web.Request) (web.Request, error) {
	url, login, err := weburl.ParseTyped(req.URL)
	header := http.Header{}
	maps.Copy(header, req.Header)
	login.Sign(header)
	return web.Request{Method: strings.ToUpper(req.Method), URL: url, Header: header, Body: req.Body}, err
}
