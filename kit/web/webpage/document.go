package webpage

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"
)

// A document gathers what Parse finds.
type document struct {
	nesting nesting
	src     Source
	text    skimmer
	queries encoding.Encoding // nil for UTF-8

	title, base       string
	hasTitle, hasBase bool
	refs              []string // as written: a base element may yet follow
}

var documents = sync.Pool{New: func() any { return new(document) }}

func newDocument(src Source) *document {
	d := documents.Get().(*document)
	d.src = src
	d.text.rest, d.queries = src.decode()
	d.addLink(parseRefresh(src.Refresh))
	d.nesting.xhtml = MediaType(src.ContentType) == xhtmlType
	return d
}

// Read gives the tokenizer the page as UTF-8.
func (d *document) Read(p []byte) (int, error) { return d.text.Read(p) }

// opens returns the element that z's current token opens, if a browser would
// see one there. It must be called for every token.
func (d *document) opens(z *html.Tokenizer, token html.TokenType) atom.Atom {
	tag := d.nesting.track(z, token)
	d.text.fed = 0
	if d.nesting.ordinary() && len(z.Buffered()) == 0 {
		d.text.skip()
	}
	return tag
}

// setTitle reads the title that z has just opened, if it is the first.
func (d *document) setTitle(z *html.Tokenizer) {
	if d.hasTitle {
		return
	}
	d.hasTitle = true
	if d.nesting.raw && z.Next() == html.TextToken {
		var title []byte
		for word := range bytes.FieldsFuncSeq(z.Text(), func(r rune) bool { return r <= ' ' && isSpace[r] }) {
			title = append(append(title, ' '), word...)
		}
		d.title = string(bytes.TrimPrefix(title, []byte(" ")))
	}
}

func (d *document) setBase(ref string, ok bool) {
	if ok && !d.hasBase {
		d.base, d.hasBase = ref, true
	}
}

func (d *document) addLink(ref string, ok bool) {
	if ok {
		d.refs = append(d.refs, dropFragment(ref))
	}
}

// page returns what was found, and is the end of d.
func (d *document) page() (string, []string, error) {
	defer func() {
		clear(d.refs)
		*d = document{refs: d.refs[:0]}
		documents.Put(d)
	}()
	links, err := d.links()
	return d.title, links, err
}

// href returns where z's current a or area tag leads.
func (d *document) href(z *html.Tokenizer) (ref string, ok bool) {
	if d.nesting.foreign() {
		return attr(z, "href", "xlink:href")
	}
	return attr(z, "href")
}

// attr returns the first attribute of z's current tag that has one of the
// names. It serves once for each tag.
func attr(z *html.Tokenizer, names ...string) (value string, ok bool) {
	for more := true; more; {
		var key, val []byte
		if key, val, more = z.TagAttr(); slices.Contains(names, string(key)) {
			return string(val), true
		}
	}
	return "", false
}

// dropFragment keeps the #, so that spaces before it do not become trailing.
func dropFragment(ref string) string {
	if hash := strings.IndexByte(ref, '#'); hash >= 0 {
		return ref[:hash+1]
	}
	return ref
}
