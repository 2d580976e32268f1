package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/web/weburl"
)

func TestLoginGoesToItsSiteAlone(t *testing.T) {
	for _, test := range []struct {
		scheme, url string
		sent        bool
	}{
		{"http", "http://h.test/a", true},
		{"http", "https://h.test/a", true},
		{"https", "https://h.test/a", true},
		{"https", "http://h.test/a", false},
		{"https", "https://h.test:81/", false},
		{"https", "https://www.h.test/", false},
	} {
		_, login, err := weburl.ParseTyped(test.scheme + "://me:s3cret%2F@@h.test")
		require.NoError(t, err)
		var user, password string
		c, _ := inMemory(Options{Login: login}, func(_ http.ResponseWriter, req *http.Request) {
			user, password, _ = req.BasicAuth()
		})
		get(t, c, test.url)
		assert.Equal(t, test.sent, user == "me" && password == "s3cret/@", "%+v", test)
		assert.NotContains(t, fmt.Sprintf("%v %#v", login, login), "s3cret")
	}
}

func TestBadURLsAreNotSent(t *testing.T) {
	c, server := inMemory(Options{Retries: 2}, takes(0))
	for url, want := range map[string]string{
		"/a":                     "not a valid URL",
		"ftp://me:s3cret@h.test": "not an http or https URL",
		"http://h.test/" + strings.Repeat("a", 16<<10):   "limit of 16 KiB",
		"http://h.test/" + strings.Repeat("é/", 100_000): "limit of 16 KiB",
	} {
		r := get(t, c, url)
		require.ErrorContains(t, r.Err, want)
		assert.NotContains(t, r.URL, "s3cret")
	}
	assert.Empty(t, server.asked())
}
