package web

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/web/weburl"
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
func TestResolverHeedsBaseAndEncoding(t *testing.T) {
	r := &Response{URL: "http://a.test/x/y", Header: http.Header{"Content-Type": {"text/html; charset=latin1"}}}
	for _, c := range []struct{ base, ref, want string }{
		{"", "z#top", "http://a.test/x/z"},
		{"/docs/", "z", "http://a.test/docs/z"},
		{"mailto:me", "z", "http://a.test/x/z"},
		{"", "/é?q=é", "http://a.test/%C3%A9?q=%E9"},
		{"", "//b.test", "http://b.test/"},
	} {
		got, err := r.Resolver(c.base)(c.ref)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}

func TestResolverKeepsToTheLimit(t *testing.T) {
	resolve := (&Response{URL: "http://a.test/"}).Resolver("/" + strings.Repeat("x", 8<<10) + "/")
	var err error
	for i := 0; err == nil && i < 9000; i++ {
		_, err = resolve("y")
	}
	assert.ErrorIs(t, err, weburl.ErrLinkLimit)
}
