// Package webpage reads the title and links of an HTML page, as a browser
// without scripts would.
package webpage

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Source is a page as it came from the server.
type Source struct {
	URL         string
	ContentType string
	Refresh     string // the header of that name
	Body        []byte
}

// Read returns a page's title and the links that stay on its site: clean, each
// once, in document order. They share no memory with the body.
func Read(src Source) (title string, links []string, err error) {
	doc := newDocument(src)
	z := html.NewTokenizer(doc)
	for token := z.Next(); token != html.ErrorToken; token = z.Next() {
		switch doc.opens(z, token) { // to add a case, add its tag to wanted too
		case atom.Title:
			doc.setTitle(z)
		case atom.A, atom.Area:
			doc.addLink(doc.href(z))
		case atom.Frame, atom.Iframe:
			doc.addLink(attr(z, "src"))
		case atom.Meta:
			doc.addLink(refreshTarget(z))
		case atom.Base:
			doc.setBase(attr(z, "href"))
		}
	}
	return doc.page()
}
