package weburl

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResolve(t *testing.T) {
	for ref, want := range map[string]string{
		"":                        "http://h.test/a/b?q",
		"#top":                    "http://h.test/a/b?q",
		"c":                       "http://h.test/a/c",
		"?":                       "http://h.test/a/b?",
		"../../../c":              "http://h.test/c",
		"./c/%2E%2e/d/.":          "http://h.test/a/d/",
		" \n/c\td ":               "http://h.test/cd",
		"/c #x":                   "http://h.test/c%20",
		`\c\d`:                    "http://h.test/c/d",
		"/100%":                   "http://h.test/100%",
		"/café?é='":               "http://h.test/caf%C3%A9?%C3%A9=%27",
		"/caf\xe9":                "http://h.test/caf%E9",
		"http:c":                  "http://h.test/a/c",
		"//me:pw@Other.test:80":   "http://other.test/",
		"HTTPS://bücher.test:443": "https://xn--bcher-kva.test/",
		"http://xn--a.test/":      "",
		"http://h.test:80/":       "http://h.test/",
		"/c/%2e%2e/d":             "http://h.test/d",
		"http://0x7f.1:08080":     "http://127.0.0.1:8080/",
		"http://[0:0::1]/":        "http://[::1]/",
		"mailto:me@h.test":        "",
		" java\nscript:f()":       "",
		"http://h.test:65536/":    "",
		"http://a b/":             "",
	} {
		got, err := Resolve("http://h.test/a/b?q", ref)
		assert.Equal(t, want, got, "%q", ref)
		assert.Equal(t, want == "", err != nil, "%q: %v", ref, err)
	}
}

func TestSite(t *testing.T) {
	assert.Equal(t, "h.test", Site("http://h.test/a"))
	assert.Equal(t, "h.test", Site("https://h.test/?u=http://x/"))
	assert.Equal(t, "[::1]:81", Site("http://[::1]:81/"))
}

// randomText joins up to n of the pieces.
func randomText(rng *rand.Rand, n int, pieces []string) string {
	var text strings.Builder
	for range rng.IntN(n + 1) {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}

// checkResolve compares the fast path with the full algorithm.
func checkResolve(t *testing.T, base, ref string) {
	base, err := Resolve("", base)
	if err != nil || len(base)+len(ref) > maxURL {
		return
	}
	r := NewResolver(base)
	_, _ = r.Resolve("../x y") // must leave the base as it was
	got, _ := r.Resolve(ref)

	want := ""
	if u, err := (&Resolver{base: base}).parse(ref); err == nil {
		want = format(u)
	}
	require.Equal(t, want, got, "%q from %q", ref, base)
}

func TestFastPathResolvesAsTheStandardDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split(`http:// https:// http: h.test 10.0.0.1 0x1 xn-- a B 0 :80 :81 : / / / . .. ../ ./ %2e % ? # @ | [ ' \ é`, " ")
	pieces = append(pieces, " ")
	for range 4000 {
		checkResolve(t, "http://h.test/"+randomText(rng, 4, pieces), randomText(rng, 5, pieces))
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("http://h.test/a/b?q", "../c?d#e")
	f.Add("https://127.0.0.1:8080/a/", "//h.test:81/%2e/x|y")
	f.Fuzz(checkResolve)
}

func TestParseTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"h.test":                    "https://h.test/",
		"  HTTP://H.Test/A#top\r\n": "http://h.test/A",
		"h.test/?u=http://x:1":      "https://h.test/?u=http://x:1",
		"//h.test/a":                "https://h.test/a",
		"h.test:8080/a":             "http://h.test:8080/a",
		"h.test:80":                 "http://h.test/",
		"h.test:443":                "https://h.test/",
		"LocalHost":                 "http://localhost/",
		"docs.localhost":            "http://docs.localhost/",
		":8080":                     "http://localhost:8080/",
		"192.0.2.1":                 "http://192.0.2.1/",
		"[::1]":                     "http://[::1]/",
		"http:/h.test":              "http://h.test/",
		"'http://h.test/a b'":       "http://h.test/a%20b",
		"\u00a0<https://h.test>":    "https://h.test/",
		"me:s3cret@h.test":          "https://h.test/",
	} {
		got, _, err := ParseTyped(typed)
		require.NoError(t, err, typed)
		assert.Equal(t, want, got, typed)
	}
	for typed, want := range map[string]string{
		" ":                                     "empty",
		"./index.html":                          "a path",
		"ftp://me:s3cret@h.test":                "not an http or https URL",
		"http://me:s3cret@h.test:x":             "not a valid URL",
		"me:s3cret/#@h.test":                    "not a valid URL",
		"http://me:s3cret":                      "not a valid URL",
		"h.test/" + strings.Repeat("a", maxURL): "limit of 16 KiB",
	} {
		_, _, err := ParseTyped(typed)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}

func FuzzParseTyped(f *testing.F) {
	f.Add(" me:pw@H.test:81/a b#c")
	f.Fuzz(func(t *testing.T, typed string) {
		if url, _, err := ParseTyped(typed); err == nil {
			assert.Regexp(t, `^https?://[^/@]+/[!"$-~]*$`, url)
		}
	})
}

func TestLoginIsZero(t *testing.T) {
	for typed, want := range map[string]bool{"a.test": true, "me:secret@a.test": false} {
		_, login, err := ParseTyped(typed)
		require.NoError(t, err)
		assert.Equal(t, want, login.IsZero(), typed)
	}
}

func TestHost(t *testing.T) {
	for url, want := range map[string]string{
		"http://h.test/":           "h.test",
		"https://h.test:81/a:1":    "h.test",
		"http://[2001:db8::1]/":    "[2001:db8::1]",
		"http://[2001:db8::1]:81/": "[2001:db8::1]",
		"http://127.0.0.1:81/":     "127.0.0.1:81",
		"http://[::1]:81/":         "[::1]:81",
	} {
		assert.Equal(t, want, Host(url))
	}
}
