package webpage

import (
	"errors"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"

	"example.com/spiderlab/kit/web/weburl"
)

// links resolves the document's references, and keeps those on its site.
func (d *document) links() ([]string, error) {
	if len(d.refs) == 0 {
		return nil, nil
	}
	base := weburl.NewResolver(d.baseURL())
	site := weburl.Site(d.src.URL)
	links := make([]string, 0, min(len(d.refs), 256))
	kept := make(map[string]bool, cap(links))
	for _, ref := range d.refs {
		link, err := base.Resolve(d.encodeQuery(ref))
		if errors.Is(err, weburl.ErrLinkLimit) {
			return nil, err
		}
		if err == nil && weburl.Site(link) == site && !kept[link] {
			kept[link] = true
			links = append(links, link)
		}
	}
	return links, nil
}

// Resolver returns a function that resolves r's links as [Parse] does, for
// callers that find the links themselves. base is the href of the page's base
// element, or "".
func (s Source) Resolver(base string) func(ref string) (string, error) {
	d := &document{src: s, base: base, hasBase: base != ""}
	decoded := false
	prepare := func(ref string) { // most links have no query, and need no decoding
		if !decoded && strings.Contains(ref, "?") {
			_, d.queries = s.decode()
			decoded = true
		}
	}
	prepare(base)
	from := weburl.NewResolver(d.baseURL())
	return func(ref string) (string, error) {
		prepare(ref)
		return from.Resolve(d.encodeQuery(dropFragment(ref)))
	}
}

func (d *document) baseURL() string {
	if d.hasBase {
		if base, err := weburl.Resolve(d.src.URL, d.encodeQuery(d.base)); err == nil {
			return base
		}
	}
	return d.src.URL
}

var (
	notASCII = regexp.MustCompile(`[^[:ascii:]]+`)
	// An encoder writes &#233; for a character that its encoding lacks.
	referenceEscaper = strings.NewReplacer("&", "%26", "#", "%23", ";", "%3B")
)

// encodeQuery spells ref's query in the document's encoding. Browsers do that
// for the query alone: the path is always UTF-8.
func (d *document) encodeQuery(ref string) string {
	if d.queries == nil {
		return ref
	}
	path, query, ok := strings.Cut(ref, "?")
	if !ok {
		return ref
	}
	return path + "?" + notASCII.ReplaceAllStringFunc(query, func(text string) string {
		encoded, _ := encoding.HTMLEscapeUnsupported(d.queries.NewEncoder()).String(text) // text is valid UTF-8
		return weburl.EscapeNonASCII(referenceEscaper.Replace(encoded))
	})
}
