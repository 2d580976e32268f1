package web

import (
	"bytes"
	"io"

	"example.com/spiderlab/kit/web/webpage"
	"example.com/spiderlab/kit/web/weburl"
)

// Parse reads a page's title and links. It never waits: it only computes.
// A redirect has its target as its one link, and a failed page has none.
// The page shares no memory with r.Body, so r may be released afterwards.
func Parse(r *Response) Page {
	page := Page{URL: r.URL, Status: r.Status, Err: r.Err}
	switch src := r.source(); {
	case r.Err != nil: // nothing to read
	case r.IsRedirect():
		if target, ok := r.location(); ok && weburl.Site(target) == weburl.Site(r.URL) {
			page.Links = []string{target}
		}
	case src.IsHTML():
		var err error
		if page.Title, page.Links, err = webpage.Read(src); err != nil {
			page.Err = permanent{err}
		}
	}
	return page
}

// MediaType returns Content-Type in lower case and without parameters, such as
// "text/html", or "" if it names no type.
func (r *Response) MediaType() string { return webpage.MediaType(r.Header.Get("Content-Type")) }

// Text returns the body as UTF-8, decoded as an HTML page is. The reader is
// valid until Release.
func (r *Response) Text() io.Reader { return bytes.NewReader(r.source().Text()) }

// Resolver returns a function that resolves r's links as [Parse] does, for
// callers that find the links themselves. base is the href of the page's base
// element, or "".
func (r *Response) Resolver(base string) func(ref string) (string, error) {
	return r.source().Resolver(base)
}

func (r *Response) source() webpage.Source {
	return webpage.Source{URL: r.baseURL(), ContentType: r.Header.Get("Content-Type"), Refresh: r.Header.Get("Refresh"), Body: r.Body}
}
