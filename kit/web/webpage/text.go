package webpage

import (
	"bytes"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
)

const xhtmlType = "application/xhtml+xml"

// MediaType returns the media type in Content-Type, or "" if it names none.
func MediaType(contentType string) string {
	kind := contentType
	if end := strings.IndexAny(kind, ";, \t"); end >= 0 {
		kind = kind[:end]
	}
	kind = strings.ToLower(kind)
	if !strings.Contains(kind, "/") || kind == "*/*" || strings.HasSuffix(kind, "/unknown") {
		return ""
	}
	return kind
}

// IsHTML reports whether a browser would show s as a web page.
func (s Source) IsHTML() bool {
	kind := MediaType(s.ContentType)
	if kind == "" {
		return strings.HasPrefix(http.DetectContentType(s.Body), "text/html")
	}
	return kind == "text/html" || kind == xhtmlType
}

// Text returns the body as UTF-8. It may share memory with the body.
func (s Source) Text() []byte { return s.charset().decode(s.Body) }

// A pageCharset is the encoding of a page, and the standard name for it.
type pageCharset struct {
	encoding.Encoding
	name string
}

func (s Source) charset() pageCharset {
	enc, name, _ := charset.DetermineEncoding(s.Body, s.ContentType)
	return pageCharset{enc, name}
}

func (c pageCharset) decode(body []byte) []byte {
	if c.name != "utf-8" || !utf8.Valid(body) { // or else decoding would only copy
		body, _ = c.NewDecoder().Bytes(body) // bad bytes become U+FFFD, not errors
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF"))
}
