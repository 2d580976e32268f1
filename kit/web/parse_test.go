package web

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const utf8HTML = "text/html; charset=utf-8"

func response(contentType, body string) *Response {
	return &Response{URL: "http://h.test/d/p", Status: 200, Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
}

// paths lists a page's links, with spaces between.
func paths(page Page) string {
	return strings.ReplaceAll(strings.Join(page.Links, " "), "http://h.test", "")
}

func TestText(t *testing.T) {
	text, err := io.ReadAll(response("text/html; charset=koi8-r", "\xc4\xc1").Text())
	require.NoError(t, err)
	assert.Equal(t, "да", string(text))
}

func TestLinksInHeaders(t *testing.T) {
	r := response(utf8HTML, "<a href=/a>")
	r.Header.Set("Refresh", "0; url=/next")
	r.Header.Set("Location", "../100%#x")
	assert.Equal(t, "/next /a", paths(Parse(r)))
	r.Status = http.StatusFound
	assert.Equal(t, "/100%", paths(Parse(r)))
	r.Header.Set("Location", "//other.test/")
	assert.Empty(t, Parse(r).Links)
}

func TestFailedPageHasNoLinks(t *testing.T) {
	r := response(utf8HTML, "<title>no</title><a href=/no>")
	r.Status, r.Err = 404, errors.New("gone")
	assert.Equal(t, Page{URL: r.URL, Status: 404, Err: r.Err}, Parse(r))
}

func TestPageOutlivesItsBody(t *testing.T) {
	const body = "<title>T</title><a href=http://h.test/a>"
	r := response(utf8HTML, body)
	page := Parse(r)
	assert.Equal(t, body, string(r.Body))
	clear(r.Body)
	assert.Equal(t, Page{URL: r.URL, Status: 200, Title: "T", Links: []string{"http://h.test/a"}}, page)
}
