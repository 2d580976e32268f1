package engine

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"regexp"
	"strings"

	"example.com/spiderlab/08_engine/engine/dom"
	"example.com/spiderlab/kit/web"
)

// maxUnpacked is the most that the sitemap protocol lets a gzipped file hold.
const maxUnpacked = 50 << 20

// CSS returns the page's elements that match a selector. It panics if the
// selector is wrong or the page cannot be read, which fails this callback alone.
func (p *Page[Item]) CSS(selector string) dom.Selection { return p.document().CSS(selector) }

// XPath is like [Page.CSS], for an XPath 1.0 expression.
func (p *Page[Item]) XPath(expr string) dom.Selection { return p.document().XPath(expr) }

func (p *Page[Item]) document() dom.Selection {
	if p.doc == nil {
		doc, err := readDocument(*p.Response)
		if err != nil {
			panic(err)
		}
		p.doc = doc
	}
	return p.doc
}

// base returns the href of the page's base element, or "". Few pages have one,
// and a look at the bytes is much cheaper than a parse.
func (p *Page[Item]) base() string {
	for tag := range bytes.SplitSeq(p.Body, []byte("<")) {
		isBase := len(tag) > 4 && bytes.EqualFold(tag[:4], []byte("base"))
		isUTF16 := len(tag) > 0 && tag[0] == 0
		if (isBase || isUTF16) && (p.doc != nil || strings.Contains(cmp.Or(p.MediaType(), "html"), "html")) {
			return p.CSS("base[href]").Attr("href")
		}
	}
	return ""
}

// readDocument parses a body as XML or as HTML. It may be a gzipped file.
func readDocument(r web.Response) (_ dom.Selection, err error) {
	if bytes.HasPrefix(r.Body, []byte("\x1f\x8b")) {
		if r.Body, err = gunzip(r.Body); err != nil {
			return nil, fmt.Errorf("unpacking the file: %w", err)
		}
	}
	if isXML(&r) {
		return dom.ParseXML(bytes.NewReader(r.Body))
	}
	return dom.Parse(r.Text())
}

// xmlStart matches how XML begins, since sitemaps and feeds come with all sorts of types.
var xmlStart = regexp.MustCompile(`^\x{FEFF}?\s*<(\?xml|urlset|sitemapindex|rss|feed)\s`)

func isXML(r *web.Response) bool {
	kind := r.MediaType()
	if kind != "application/xhtml+xml" && (strings.HasSuffix(kind, "/xml") || strings.HasSuffix(kind, "+xml")) {
		return true
	}
	start := r.Body[:min(len(r.Body), 1024)]
	if !xmlStart.Match(start) {
		return false
	}
	start = bytes.ToLower(start) // XHTML begins as XML does
	return !strings.Contains(kind, "xhtml") && !bytes.Contains(start, []byte("<html")) && !bytes.Contains(start, []byte("<!doctype html"))
}

func gunzip(packed []byte) ([]byte, error) {
	in, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(in, maxUnpacked+1))
	if len(body) > maxUnpacked {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxUnpacked>>20)
	}
	return body, err
}
