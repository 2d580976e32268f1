package engine

import (
	"bytes"
	"errors"
	"strings"

	"example.com/spiderlab/08_engine/engine/dom"
	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

// A Callback reads a page, and yields items and requests through it. Several
// run at once. To carry data to the next page, let its callback be a closure
// or a method.
//
// An error or a panic is reported with the page's URL. What the callback had
// yielded by then still counts.
type Callback[Item any] func(page *Page[Item]) error

// A Page is the response that a callback reads. It is for that callback's
// goroutine alone, until the callback returns.
type Page[Item any] struct {
	*web.Response
	Request Request

	engine  *engine[Item]
	task    *task[Item]
	doc     dom.Selection                    // once a selector has needed it
	resolve func(ref string) (string, error) // once a link has needed it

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
		e.fail(Failure{URL: p.URL, Step: "callback", Err: p.err, fatal: true})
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
	req.Method, req.Retried, req.Via = strings.ToUpper(req.Method), 0, nil
	if req.URL, err = p.Resolve(req.URL); errors.Is(err, weburl.ErrLinkLimit) {
		panic(err) // fail the page, rather than drop its links silently
	}
	if err != nil || !p.engine.allows(p.URL, req) {
		p.filtered++
		return
	}
	req.Header, req.Body = req.Header.Clone(), bytes.Clone(req.Body) // the callback may go on to change its own
	p.tasks = append(p.tasks, task[Item]{Request: req, callback: callback})
}

// Resolve returns the absolute URL to which a link on this page leads. It
// fails unless that is http or https. A base element counts once a selector has
// been used.
func (p *Page[Item]) Resolve(href string) (string, error) {
	if p.resolve == nil {
		base := ""
		if p.doc != nil {
			base = p.doc.CSS("base[href]").Attr("href")
		}
		p.resolve = p.Resolver(base)
	}
	return p.resolve(href)
}

// CSS returns the page's elements that match a selector. It panics if the
// selector is wrong, which fails this callback alone.
func (p *Page[Item]) CSS(selector string) dom.Selection { return p.document().CSS(selector) }

// XPath is like [Page.CSS], for an XPath 1.0 expression.
func (p *Page[Item]) XPath(expr string) dom.Selection { return p.document().XPath(expr) }

func (p *Page[Item]) document() dom.Selection {
	if p.doc == nil {
		doc, err := dom.Parse(p.Text())
		if err != nil {
			panic(err)
		}
		p.doc, p.resolve = doc, nil // it may have a base element
	}
	return p.doc
}
