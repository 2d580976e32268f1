// Package webpage reads the title and links of an HTML page, as a browser
// without scripts would. Start with [Read].
package webpage

import (
	"regexp"
	"strings"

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
	enc := src.charset()
	var page findings
	page.addLink(refreshTarget(src.Refresh))

	s := newScanner(enc.decode(src.Body), MediaType(src.ContentType) == xhtmlType)
	for s.next() {
		switch s.tag {
		case atom.Title:
			page.setTitle(s)
		case atom.A, atom.Area:
			page.addLink(s.href())
		case atom.Frame, atom.Iframe:
			page.addLink(s.attr("src"))
		case atom.Meta:
			page.addLink(metaRefresh(s))
		case atom.Base:
			page.setBase(s.attr("href"))
		}
	}
	links, err = page.links(src.URL, enc)
	return page.title, links, err
}

// metaRefresh returns where the current meta tag sends a browser, if it does.
func metaRefresh(s *scanner) (ref []byte, ok bool) {
	if kind, _ := s.attr("http-equiv"); !strings.EqualFold(string(kind), "refresh") {
		return nil, false
	}
	content, _ := s.attr("content")
	return refreshTarget(string(content))
}

// refreshDelay matches what comes before the URL in "5; url=/next".
var refreshDelay = regexp.MustCompile(`^\s*[\d.]+(?:\s*[;,]|\s)\s*(?i:url\s*=\s*)?`)

// refreshTarget returns the URL in a meta refresh's content, or a Refresh header.
func refreshTarget(content string) (ref []byte, ok bool) {
	delay := refreshDelay.FindString(content)
	url := content[len(delay):]
	if delay == "" || url == "" {
		return nil, false
	}
	if quote := url[:1]; quote == `"` || quote == "'" {
		url, _, _ = strings.Cut(url[1:], quote)
	}
	return []byte(url), true
}
