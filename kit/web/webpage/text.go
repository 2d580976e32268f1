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
func (s Source) Text() []byte {
	text, _ := s.decode()
	return text
}

// decode returns the body as UTF-8, and the encoding of the queries in its
// links, which is nil for UTF-8.
func (s Source) decode() (text []byte, queries encoding.Encoding) {
	enc, name, _ := charset.DetermineEncoding(s.Body, s.ContentType)
	text = s.Body
	if name != "utf-8" || !utf8.Valid(text) { // or else decoding would only copy
		text, _ = enc.NewDecoder().Bytes(text) // bad bytes become U+FFFD, not errors
	}
	if !strings.HasPrefix(name, "utf-") {
		queries = enc
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), queries
}
