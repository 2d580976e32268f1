package engine

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"example.com/spiderlab/08_engine/engine/dom"
	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

// A Callback reads a page, and yields items and requests through it. Several
// run at once. To carry data to the next page, let its callback be a closure
// or a method, and set [Request.Repeat] if others may ask for that page too: a
// duplicate is dropped with its callback.
//
// An error or a panic is reported with the page's URL. What the callback had
// yielded by then still counts.
type Callback[Item any] func(page *Page[Item]) error

// A Page is the response that a callback reads. It is for that callback's
// goroutine alone, until the callback returns.
//
// To test a callback, make a Page with only a Response, call the callback, and
// look at [Page.Items] and [Page.Requests].
type Page[Item any] struct {
	*web.Response
	Request Request

	engine    *engine[Item] // nil in a page that a test made
	task      *task[Item]
	doc       dom.Selection                    // once a selector has needed it
	resolve   func(ref string) (string, error) // once a link has needed it
	knowsBase bool                             // once a relative link has needed it

	tasks    []task[Item]
	filtered int // requests that may not be followed
	items    []Item
	err      error   // from the callback
	itemErrs []error // from the stages, one for each item that entered them
}

// parse is the spider's work: it runs a response's callback.
func (e *engine[Item]) parse(d download[Item], out chan<- *Page[Item]) {
	p := &Page[Item]{Response: d.response, Request: d.task.Request, engine: e, task: d.task}
	if list, ok := e.taskLists.Get().(*[]task[Item]); ok {
		p.tasks = *list
	}
	userCode.Call(func() error { return d.task.callback(p) }, func(err error) {
		p.err = err
		out <- p
	})
}

// countPage adds what a callback did to the result.
func (e *engine[Item]) countPage(p *Page[Item]) {
	counts := &e.result.Spider
	counts.Pages++
	counts.Items += len(p.items)
	counts.Requests += len(p.tasks) + p.filtered
	counts.Filtered += p.filtered
	if p.err != nil {
		counts.Errors++
		e.fail(p.task.failure("callback", p.err, true))
	}
}

// recycle lets another page use p's list of tasks. Most links are duplicates,
// and so cost no allocation.
func (p *Page[Item]) recycle() {
	clear(p.tasks)
	p.engine.taskLists.Put(new(p.tasks[:0]))
	p.tasks = nil
}

// Yield sends an item to the pipeline.
func (p *Page[Item]) Yield(item Item) { p.items = append(p.items, item) }

// Follow asks for the page that a link leads to. An empty href is no link.
func (p *Page[Item]) Follow(href string, callback Callback[Item]) {
	if href != "" {
		p.Send(Request{URL: href}, callback)
	}
}

// Send is [Page.Follow] for any request. Its URL may be relative.
func (p *Page[Item]) Send(req Request, callback Callback[Item]) {
	if callback == nil {
		panic("a request needs a callback")
	}
	var err error
	req.Method, req.From, req.Retried, req.Via = strings.ToUpper(req.Method), p.URL, 0, nil
	req.URL, err = p.Resolve(req.URL)
	if errors.Is(err, weburl.ErrLinkLimit) {
		panic(err) // fail the page, rather than drop its links silently
	}
	if err != nil || p.engine != nil && !p.engine.allows(p.URL, req) {
		p.filtered++
		return
	}
	req.Header, req.Body = req.Header.Clone(), bytes.Clone(req.Body) // the callback may go on to change its own
	p.tasks = append(p.tasks, task[Item]{Request: req, callback: callback})
}

// Items returns what the callback has yielded so far.
func (p *Page[Item]) Items() []Item { return slices.Clone(p.items) }

// Requests returns what the callback has asked for so far, duplicates included.
func (p *Page[Item]) Requests() []Request {
	var requests []Request
	for _, t := range p.tasks {
		requests = append(requests, t.Request)
	}
	return requests
}

// Resolve returns the absolute URL to which a link on this page leads. It
// fails unless that is http or https.
func (p *Page[Item]) Resolve(href string) (string, error) {
	// Looking for a base element takes time, so wait until a link needs it.
	absolute := strings.HasPrefix(href, "http://") || strings.HasPrefix(href, "https://")
	if !absolute && !p.knowsBase {
		p.resolve, p.knowsBase = p.Resolver(p.base()), true
	} else if p.resolve == nil {
		p.resolve = p.Resolver("")
	}
	return p.resolve(href)
}
