package webpage

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/spiderlab/kit/web/weburl"
)

const utf8HTML = "text/html; charset=utf-8"

func response(contentType, body string) Source {
	return Source{URL: "http://h.test/d/p", ContentType: contentType, Body: []byte(body)}
}

type result struct {
	Title string
	Links []string
	Err   error
}

func parse(src Source) (r result) {
	if src.IsHTML() {
		r.Title, r.Links, r.Err = Read(src)
	}
	return r
}

// paths lists a page's links, with spaces between.
func paths(page result) string {
	return strings.ReplaceAll(strings.Join(page.Links, " "), "http://h.test", "")
}

func randomText(rng *rand.Rand, n int, pieces []string) (text string) {
	for range rng.IntN(n + 1) {
		text += pieces[rng.IntN(len(pieces))]
	}
	return text
}

func TestLinks(t *testing.T) {
	for body, want := range map[string]string{
		`<a href=/b><A HREF='/a#x'><a href="/b#y"><a href=../a>`:                                       "/b /a",
		`<a name=x><a href=""><a href=#top>`:                                                           "/d/p",
		`<a href=/a href=/no><a href="?x=1&amp;y=2&copy=3">`:                                           "/a /d/p?x=1&y=2&copy=3",
		`<p><a href=/a href=/no><a href=/b href=/no>`:                                                  "/a /b",
		`<p><p x= y="z><a href=/a>">`:                                                                  "/a",
		`<a href="&#47;a"><a href="&#47;b">`:                                                           "/a /b",
		`<area href=/a><iframe src=/b><a href=/no></iframe><frame src=/c>`:                             "/a /b /c",
		`<link href=/no><img src=/no><form action=/no><a href=tel:1>`:                                  "",
		`<a href=//h.test:81/><a href=//x.h.test/><a href=https://h.test>`:                             "https://h.test/",
		`<a href=//me:pw@h.test/a>`:                                                                    "/a",
		`<a href=a><base target=x><base href=/lib/><base href=/no/>`:                                   "/lib/a",
		`<base href=//other.test/><a href=no><a href=//h.test/a>`:                                      "/a",
		`<base href="http://["><a href=a>`:                                                             "/d/a",
		`<!-- <a href=/no> --><p title="<a href=/no>"><a href=/a>`:                                     "/a",
		`<script/><a href=/no></script><textarea><a href=/no></textarea>`:                              "",
		`<noscript><a href=/a></noscript><noframes><a href=/no></noframes>`:                            "/a",
		`<template><template></template><a href=/a></template><a href=/b><a href=/a>`:                  "/b /a",
		`<template shadowrootmode=open><a href=/a></template>`:                                         "/a",
		`<svg><style/><a xlink:href=/a /><![CDATA[ > <a href=/no> ]]></svg>`:                           "/a",
		`<svg><foreignObject><iframe src=/a></iframe></foreignObject><base href=/no/></svg><a href=b>`: "/a /d/b",
		`<meta http-equiv=Refresh content="0;URL = '/a'x">`:                                            "/a",
		`<meta content="1.5, a" http-equiv=refresh>`:                                                   "/d/a",
		`<meta http-equiv=refresh content="5 urls">`:                                                   "/d/urls",
		`<meta http-equiv=refresh content=30><meta name=x content="0;/no">`:                            "",
		`<meta http-equiv=refresh content="url=/no">`:                                                  "",
		`<a href=/a><a href="/cut`:                                                                     "/a",
	} {
		assert.Equal(t, want, paths(parse(response(utf8HTML, body))), body)
	}
}

func TestEveryKindOfTagSurvivesSkimming(t *testing.T) {
	tags := []string{"<title>T</title>", "<base href=/b/>", "<a href=1>", "<area href=2>", "<frame src=3>",
		"<iframe src=4></iframe>", "<meta http-equiv=refresh content='0;5'>"}
	const idle = `<p class="x">text</p><br><br><br>`
	page := parse(response(utf8HTML, idle+strings.Join(tags, idle)))
	assert.Equal(t, "T", page.Title)
	assert.Equal(t, "/b/1 /b/2 /b/3 /b/4 /b/5", paths(page))
}

func TestTitles(t *testing.T) {
	for body, want := range map[string]string{
		"<title>\n A \t b\u00a0 </title>":                         "A b\u00a0",
		"<TITLE>a &lt; <b>c</b></TITLE>":                          "a < <b>c</b>",
		"<title></title><title>no</title>":                        "",
		"<title>unclosed":                                         "unclosed",
		"<title>\xff\x00</title>":                                 "\uFFFD\uFFFD",
		"<svg><title>no</title></svg><title>T</title>":            "T",
		"<svg><svg></svg><title>no</title></svg><title>T</title>": "T",
		"<math><title>no</title></math><svg/><title>T</title>":    "T",
		"<svg><path><p><title>T</title>":                          "T",
		"<div><svg></div><title>T</title>":                        "T",
		"<template><title>no</title></template><title>T</title>":  "T",
	} {
		assert.Equal(t, want, parse(response(utf8HTML, body)).Title, body)
	}
}

func TestTypesAndEncodings(t *testing.T) {
	for _, test := range []struct{ contentType, body, title, links string }{
		{"TEXT/HTML;charset=latin1", "<title>\xe9</title><a href='/\xe9?\xe9&amp;&#x4e2d;'>", "é", "/%C3%A9?%E9&%26%2320013%3B"},
		{"text/html", "<a href=?q=&#26085;&eacute;>", "", "/d/p?q=%26%2326085%3B%E9"},
		{"text/html", "<meta charset=shift_jis><title>\x93\xfa</title><a href=?\x93\xfa>", "日", "/d/p?%93%FA"},
		{"text/html; charset=latin1", "\uFEFF<title>é</title><a href=?é>", "é", "/d/p?%C3%A9"},
		{"text/html", "\xff\xfe<\x00t\x00i\x00t\x00l\x00e\x00>\x00\xe9\x00", "é", ""},
		{xhtmlType, `<title/><script src="x"/><![CDATA[ > <a href="/no"> ]]><a href="/a"/>`, "", "/a"},
		{"", "<!DOCTYPE html><title>T</title>", "T", ""},
		{"", "%PDF-1.7 <title>no</title>", "", ""},
		{"text/plain", "<title>no</title><a href=/no>", "", ""},
	} {
		page := parse(response(test.contentType, test.body))
		assert.Equal(t, test.title, page.Title, test.body)
		assert.Equal(t, test.links, paths(page), test.body)
	}
}

func TestLongBaseCannotMultiplyWork(t *testing.T) {
	for _, odd := range []string{"", "é"} {
		body := fmt.Appendf(nil, "<base href=/%s/>", strings.Repeat("a", 15_000))
		for i := range 5000 {
			body = fmt.Appendf(body, "<a href=%s%d>", odd, i)
		}
		assert.ErrorIs(t, parse(response(utf8HTML, string(body))).Err, weburl.ErrLinkLimit)
	}
}

// wantedTags lists the tags that Parse would act on, each once.
func wantedTags(body string, skim bool) []string {
	doc := newDocument(response(utf8HTML, body))
	z, opens := html.NewTokenizer(doc), doc.opens
	if !skim {
		z, opens = html.NewTokenizer(bytes.NewReader(doc.text.rest)), doc.nesting.track
	}
	var tags []string
	for token := z.Next(); token != html.ErrorToken; token = z.Next() {
		tag := opens(z, token)
		text := string(z.Raw())
		if tag == atom.A {
			ref, ok := doc.href(z)
			text = fmt.Sprint(dropFragment(ref), ok)
		}
		if wanted(tag) && !slices.Contains(tags, text) {
			tags = append(tags, text)
		}
	}
	return tags
}

func checkSkim(t *testing.T, body string) {
	require.Equal(t, wantedTags(body, false), wantedTags(body, true), "%q", body)
	for _, link := range parse(response("text/html", body)).Links {
		require.Equal(t, "h.test", weburl.Site(link))
	}
}

func TestSkimmingChangesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split(`<a href=/1>|<a href="2#x">|<a href="2#y">|<A HREF='&#51;'>|<A HREF='&#52;'>|<a |<p |<p>|</p>|</p |`+
		`href|href=|x=|x="|x='|=|"|'|>|>|/|<| |<!--|-->|<![CDATA[|]]>|<script>|</script>|<title>|</title>|`+
		`<svg>|</svg>|<desc>|<template>|</template>|<noscript>|<base href=b>`, "|")
	for range 4000 {
		checkSkim(t, randomText(rng, 16, pieces))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`<title>T</title><p class="a>b" id=c><a href="/a#1"><a x href='/a#2'></p><script>"<a>"</script>`)
	f.Add(`<svg><a xlink:href=a /></svg><template><a href=b></template><meta http-equiv=refresh content="0;url='c'">`)
	f.Fuzz(checkSkim)
}

// samplePage is about 8 KB, with 20 links.
func samplePage() string {
	page := []byte("<!doctype html><title>Sample</title>")
	for i := range 20 {
		page = fmt.Appendf(page, `<li><a class="ref" href="/p/%d">Page</a>`, i)
		page = append(page, strings.Repeat(`<p class="text">Some words, and <em>some more</em> words.</p>`, 6)...)
	}
	return string(page)
}

func BenchmarkParse(b *testing.B) {
	r := response(utf8HTML, samplePage())
	b.SetBytes(int64(len(r.Body)))
	b.ReportAllocs()
	for b.Loop() {
		parse(r)
	}
}
