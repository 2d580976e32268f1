package engine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"example.com/spiderlab/kit/web"
)

// A Request names what to fetch, and how soon. Only URL is required.
type Request struct {
	Method string // "" means GET
	URL    string
	Header http.Header
	Body   []byte
	Proxy  *url.URL // nil means the environment's

	Priority  int       // a host's higher ones go first, and equal ones in the order that they came
	NotBefore time.Time // it waits in the scheduler until then, and holds no worker
	Repeat    bool      // fetch it even if it is a duplicate
	SameDepth bool      // it is no deeper than the page that leads to it, as a redirect is not

	// The engine sets these.
	From    string   // the page that held the link, also after redirects; "" for a start request
	Retried int      // how often it has been rescheduled
	Via     []string // the URLs that redirected to it
}

// Get returns a request for each URL.
func Get(urls ...string) []Request {
	requests := make([]Request, len(urls))
	for i, url := range urls {
		requests[i].URL = url
	}
	return requests
}

// Post returns a request that submits a form.
func Post(url string, form url.Values) Request {
	return Request{
		Method: http.MethodPost, URL: url, Body: []byte(form.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
	}
}

// key is the same for two requests if they are duplicates.
func (r *Request) key() string {
	if r.isGet() && len(r.Body) == 0 {
		return r.URL
	}
	return fmt.Sprintf("%s %s %x", cmp.Or(r.Method, http.MethodGet), r.URL, sha256.Sum256(r.Body))
}

// marksSeen reports whether r makes later requests for its page duplicates.
// A Repeat does not, unless it is a redirect, such as the one after a login.
func (r *Request) marksSeen() bool { return !r.Repeat || len(r.Via) > 0 }

// isGet reports whether r only reads.
func (r *Request) isGet() bool { return r.Method == "" || r.Method == http.MethodGet }

// failure describes an error that r met at a step.
func (r *Request) failure(step string, err error, fatal bool) Failure {
	f := Failure{URL: r.URL, Step: step, Err: err, From: r.From, Link: r.URL, fatal: fatal}
	if len(r.Via) > 0 {
		f.Link = r.Via[0]
	}
	return f
}

func (r *Request) webRequest() web.Request {
	return web.Request{Method: r.Method, URL: r.URL, Header: r.Header, Body: r.Body, Proxy: r.Proxy}
}

// A task is a request on its way through the engine.
type task[Item any] struct {
	Request
	callback Callback[Item]
	start    bool        // it is one of Spider.Start, or where one redirected
	arrival  int         // its number in the order of joining a host's queue
	node     *node[Item] // nil unless depth is limited

	started     time.Time // when it left the scheduler
	keepsWorker bool      // see scheduler.finish
}
