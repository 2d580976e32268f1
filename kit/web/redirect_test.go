package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFollow(t *testing.T) {
	c, _ := inMemory(Options{}, func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.Path {
		case "/":
			answer(w, 301, "", "Location", `\\www.h.test\100% é#x`)
		case "/loop":
			answer(w, 302, "", "Location", "/loop")
		case "/mail":
			answer(w, 302, "", "Location", "mailto:me@h.test")
		case "/endless":
			answer(w, 307, "", "Location", "?x"+req.URL.RawQuery)
		}
	})
	r, hops := c.Follow(t.Context(), Request{URL: "http://h.test"})
	require.NoError(t, r.Err)
	assert.Equal(t, []string{"http://h.test/", "http://www.h.test/100%%20%C3%A9"}, hops)
	assert.Equal(t, hops[1], r.URL)

	for path, want := range map[string]struct {
		err  string
		hops int
	}{
		"/loop":    {"a loop leads back to http://h.test/loop", 3},
		"/mail":    {"no http or https URL", 1},
		"/endless": {"the limit is 20", 21},
	} {
		r, hops := c.Follow(t.Context(), Request{URL: "http://h.test" + path})
		require.ErrorContains(t, r.Err, want.err)
		assert.Len(t, hops, want.hops)
	}
}

func TestRedirectKeepsTheMethodAndSecretsWhereItMay(t *testing.T) {
	post := Request{Method: "POST", URL: "https://h.test/", Body: []byte("b"),
		Header: http.Header{"authorization": {"secret"}, "Api-Key": {"+key"}, "Content-Type": {"form"}}}
	for _, test := range []struct {
		status         int
		location, want string
	}{
		{302, "/a", "||secret+key|"},
		{303, "/a", "||secret+key|"},
		{307, "/a", "POST|b|secret+key|form"},
		{308, "//other.test/", "POST|b||form"},
		{308, "http://h.test/", "POST|b||form"},
	} {
		r := &Response{URL: post.URL, Status: test.status, Header: http.Header{"Location": {test.location}}}
		next, ok := r.Redirect(post)
		require.True(t, ok)
		assert.Equal(t, test.want, fmt.Sprintf("%s|%s|%s|%s",
			next.Method, next.Body, next.Header.Get("Authorization")+next.Header.Get("Api-Key"), next.Header.Get("Content-Type")), "%+v", test)
	}
	assert.Len(t, post.Header, 3)
}

func TestGetFollowsOnlyALoopThatSetsACookie(t *testing.T) {
	for name, test := range map[string]struct {
		redirects map[string]string // of a client that has no cookie; "!" sets it
		asked     string
		page      string // the record that has the title
	}{
		"to itself":        {map[string]string{"/d/a": "!/d/a"}, "/d/a /d/a /d/b", "/d/a"},
		"by another URL":   {map[string]string{"/d/a": "/set", "/set": "!/d/a"}, "/d/a /set /d/a /d/b", "/set"},
		"set on the way":   {map[string]string{"/d/a": "!/x", "/x": "/y", "/y": "/d/a"}, "/d/a /x /y /d/a /d/b", "/y"},
		"no cookie":        {map[string]string{"/d/a": "/x", "/x": "/d/a"}, "/d/a /x", ""},
		"no loop, cookies": {map[string]string{"/d/a": "!/x", "/x": "!/y"}, "/d/a /x /y", ""},
	} {
		c, server := inMemory(Options{}, func(w http.ResponseWriter, req *http.Request) {
			to, sets := strings.CutPrefix(test.redirects[req.URL.Path], "!")
			if sets {
				w.Header().Set("Set-Cookie", "k=1; Path=/")
			}
			if req.URL.Path == "/d/a" && len(req.Cookies()) > 0 {
				answer(w, 200, "<title>A</title><a href=b>")
			} else if to != "" {
				answer(w, 302, "", "Location", to)
			}
		})
		titled := ""
		for i, urls := 0, []string{"http://h.test/d/a"}; i < len(urls); i++ {
			page := Parse(c.Get(t.Context(), urls[i]))
			require.NoError(t, page.Err, name)
			require.Equal(t, urls[i], page.URL, name)
			if page.Title == "A" {
				titled = strings.TrimPrefix(page.URL, "http://h.test")
			}
			if len(page.Links) > 0 && !slices.Contains(urls, page.Links[0]) {
				urls = append(urls, page.Links[0])
			}
		}
		assert.Equal(t, test.asked, paths(Page{Links: server.asked()}), name)
		assert.Equal(t, test.page, titled, name)
	}
}

func TestGetGivesUpOnAPageThatNoCookieOpens(t *testing.T) {
	c, server := inMemory(Options{}, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, 302, "", "Location", "/", "Set-Cookie", "k=1")
	})
	require.ErrorContains(t, c.Get(t.Context(), "http://h.test/").Err, "a loop")
	assert.Len(t, server.asked(), maxVisits)
}

func TestCookies(t *testing.T) {
	var got []*http.Cookie
	c, _ := inMemory(Options{}, func(w http.ResponseWriter, req *http.Request) {
		got = req.Cookies()
		w.Header()["Set-Cookie"] = []string{"session=1; Path=/", "c" + req.URL.RawQuery + "=1", "wide=1; Domain=test"}
	})
	for i := range maxCookies + 20 {
		get(t, c, fmt.Sprint("http://h.test/d/p?", i))
	}
	assert.InDelta(t, maxCookies, len(got), 1)
	get(t, c, "http://h.test/")
	assert.Equal(t, []*http.Cookie{{Name: "session", Value: "1"}}, got)
	get(t, c, "http://other.test/")
	assert.Empty(t, got)
}

func TestCookiesGoBackAsTheyCame(t *testing.T) {
	var got string
	c, _ := inMemory(Options{}, func(w http.ResponseWriter, req *http.Request) {
		got = req.Header.Get("Cookie")
		w.Header()["Set-Cookie"] = []string{"ids=1,2", "name=A B", `quoted="x"`, `pref={"a":1}; HttpOnly`, "cart[id] = é\\", "bare",
			"", "bad=\x00", "big=" + strings.Repeat("x", maxCookieSize), "a[]=1; Path=/other"}
	})
	get(t, c, "http://h.test/")
	c.Do(t.Context(), Request{URL: "http://h.test/", Header: http.Header{"Cookie": {"own=1"}}})
	assert.Equal(t, `own=1; ids=1,2; name=A B; quoted="x"; pref={"a":1}; cart[id]=é\; bare`, got)
}
