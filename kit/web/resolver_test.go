package web

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/web/weburl"
)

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
