package webpage

import (
	"bytes"
	"errors"
	"hash/maphash"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"

	"example.com/spiderlab/kit/web/weburl"
)

// findings are what Read has found so far.
type findings struct {
	title, base       string
	hasTitle, hasBase bool        // only the first of each counts
	refs              []string    // links as written: they can be resolved only once base is known
	recent            [128]string // some of refs, by hash, to skip repeats cheaply
}

func (f *findings) setTitle(s *scanner) {
	if !f.hasTitle {
		f.title, f.hasTitle = s.text(), true
	}
}

func (f *findings) setBase(ref []byte, ok bool) {
	if ok && !f.hasBase {
		f.base, f.hasBase = string(ref), true
	}
}

var seed = maphash.MakeSeed()

// addLink notes ref, if ok says that the tag had one.
func (f *findings) addLink(ref []byte, ok bool) {
	if !ok {
		return
	}
	if hash := bytes.IndexByte(ref, '#'); hash >= 0 {
		ref = ref[:hash+1] // all fragments lead to one page
	}
	recent := &f.recent[maphash.Bytes(seed, ref)%uint64(len(f.recent))]
	if len(ref) == 0 || *recent != string(ref) { // an unused slot would match the empty ref
		*recent = string(ref)
		f.refs = append(f.refs, *recent)
	}
}

// links resolves the references of the page at url, and keeps those on its site.
func (f *findings) links(url string, enc pageCharset) ([]string, error) {
	if len(f.refs) == 0 {
		return nil, nil
	}
	resolve, site := newResolver(url, f.base, enc), weburl.Site(url)
	links := make([]string, 0, min(len(f.refs), 256))
	kept := make(map[string]bool, cap(links))
	for _, ref := range f.refs {
		link, err := resolve(ref)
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

// Resolver returns a function that resolves the page's links as [Read] does.
// base is the href of the page's base element, or "".
func (s Source) Resolver(base string) func(ref string) (string, error) {
	return newResolver(s.URL, base, s.charset())
}

func newResolver(url, base string, enc pageCharset) func(ref string) (string, error) {
	if resolved, err := weburl.Resolve(url, encodeQuery(base, enc)); err == nil {
		url = resolved
	}
	r := weburl.NewResolver(url)
	return func(ref string) (string, error) { return r.Resolve(encodeQuery(ref, enc)) }
}

var (
	notASCII = regexp.MustCompile(`[^[:ascii:]]+`)
	// An encoder writes &#233; for a character that its encoding lacks.
	referenceEscaper = strings.NewReplacer("&", "%26", "#", "%23", ";", "%3B")
)

// encodeQuery spells ref's query in the page's encoding.
// Browsers do that for the query alone: the path is always UTF-8.
func encodeQuery(ref string, enc pageCharset) string {
	path, query, ok := strings.Cut(ref, "?")
	if !ok || strings.HasPrefix(enc.name, "utf-") {
		return ref
	}
	return path + "?" + notASCII.ReplaceAllStringFunc(query, func(text string) string {
		encoded, _ := encoding.HTMLEscapeUnsupported(enc.NewEncoder()).String(text) // text is valid UTF-8
		return weburl.EscapeNonASCII(referenceEscaper.Replace(encoded))
	})
}
