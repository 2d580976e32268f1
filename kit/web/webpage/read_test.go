package webpage

import (
	"fmt"
	"math/rand/v2"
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
		`<a href=/b><A HREF='/a#x'><a href="/b#y"><a href=../a>`:                                        "/b /a",
		`<a name=x><a href=""><a href=#top>`:                                                            "/d/p",
		`<a href=/a href=/no><a href="?x=1&amp;y=2&copy=3">`:                                            "/a /d/p?x=1&y=2&copy=3",
		`<p><a href=/a href=/no><a href=/b href=/no>`:                                                   "/a /b",
		`<p><p x= y="z><a href=/a>">`:                                                                   "/a",
		`<a href="&#47;a"><a href="&#47;b">`:                                                            "/a /b",
		`<area href=/a><iframe src=/b><a href=/no></iframe><frame src=/c>`:                              "/a /b /c",
		`<link href=/no><img src=/no><form action=/no><a href=tel:1>`:                                   "",
		`<a href=//h.test:81/><a href=//x.h.test/><a href=https://h.test>`:                              "https://h.test/",
		`<a href=//me:pw@h.test/a>`:                                                                     "/a",
		`<a href=a><base target=x><base href=/lib/><base href=/no/>`:                                    "/lib/a",
		`<base href=//other.test/><a href=no><a href=//h.test/a>`:                                       "/a",
		`<base href="http://["><a href=a>`:                                                              "/d/a",
		`<!-- <a href=/no> --><p title="<a href=/no>"><a href=/a>`:                                      "/a",
		`<script/><a href=/no></script><textarea><a href=/no></textarea>`:                               "",
		`<script>a<b;"</scripts><a href=/no>"</SCRIPT ><style></script><a href=/no></style><a href=/a>`: "/a",
		`<script><!--<script></script><a href=/no>--></script><a href=/a>`:                              "/a",
		`<noscript><a href=/a></noscript><noframes><a href=/no></noframes>`:                             "/a",
		`<template><template></template><a href=/a></template><a href=/b><a href=/a>`:                   "/b /a",
		`<template shadowrootmode=open><a href=/a></template>`:                                          "/a",
		`<svg><style/><a xlink:href=/a /><![CDATA[ > <a href=/no> ]]></svg>`:                            "/a",
		`<svg><foreignObject><iframe src=/a></iframe></foreignObject><base href=/no/></svg><a href=b>`:  "/a /d/b",
		`<meta http-equiv=Refresh content="0;URL = '/a'x">`:                                             "/a",
		`<meta content="1.5, a" http-equiv=refresh>`:                                                    "/d/a",
		`<meta http-equiv=refresh content="5 urls">`:                                                    "/d/urls",
		`<meta http-equiv=refresh content=30><meta name=x content="0;/no">`:                             "",
		`<meta http-equiv=refresh content="url=/no">`:                                                   "",
		`<a href=/a><a href="/cut`:                                                                      "/a",
	} {
		assert.Equal(t, want, paths(parse(response(utf8HTML, body))), body)
	}
}

func TestEveryKindOfTag(t *testing.T) {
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

// scanned lists the tags that the scanner stops at, with their attributes and text.
func scanned(body string, xhtml bool) (tags []string) {
	for s := newScanner([]byte(body), xhtml); s.next(); {
		tags = append(tags, describe(&s.token))
		if s.tag == atom.Title && s.rawText {
			tags = append(tags, s.text())
		}
	}
	return tags
}

// tokenized is scanned with one ordinary tokenizer and no fast path.
func tokenized(body string, xhtml bool) (tags []string) {
	n, z := nesting{xhtml: xhtml}, html.NewTokenizer(strings.NewReader(body))
	for z.AllowCDATA(xhtml); z.Next() != html.ErrorToken; z.AllowCDATA(xhtml || n.foreign()) {
		whole := z.Token()
		t := token{kind: whole.Type, tag: whole.DataAtom}
		for _, a := range whole.Attr {
			t.attrs = append(t.attrs, attribute{[]byte(a.Key), []byte(a.Val)})
		}
		switch t.kind {
		case html.EndTagToken:
			n.close(t.tag)
		case html.StartTagToken, html.SelfClosingTagToken:
			shown := n.open(&t)
			if shown {
				tags = append(tags, describe(&t))
			}
			if !n.rawText {
				z.NextIsNotRawText()
			} else if shown && t.tag == atom.Title {
				z.Next()
				words := strings.FieldsFunc(string(z.Text()), func(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) })
				tags = append(tags, strings.Join(words, " "))
			}
		}
	}
	return tags
}

func describe(t *token) string {
	href, hasHref := t.attr("href")
	x, hasX := t.attr("x")
	return fmt.Sprintf("%v %v %q %v %q %v", t.kind, t.tag, href, hasHref, x, hasX)
}

func checkFastPath(t *testing.T, body string, xhtml bool) {
	require.Equal(t, tokenized(body, xhtml), scanned(body, xhtml), "%q", body)
	for _, link := range parse(response("text/html", body)).Links {
		require.Equal(t, "h.test", weburl.Site(link))
	}
}

func TestFastPathChangesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split(`<a href=/1>|<a href="2#x">|<a href="2#y">|<A HREF='&#51;'>|<A HREF='&#52;'>|<a |<p |<p>|</p>|</p |`+
		`href|href=|x=|x="|x='|=|"|'|>|>|/|<| |<!--|-->|<![CDATA[|]]>|<script>|</script>|<title>|</title>|`+
		`<svg>|</svg>|<desc>|<foreignObject>|<template>|</template>|<!--<script>|</SCRIPT |</scripts>|<style>|</style>|<plaintext>|<TiTle/>|&amp;|<noscript>|<base href=b>`, "|")
	for range 20_000 {
		checkFastPath(t, randomText(rng, 16, pieces), rng.IntN(4) == 0)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`<title>T</title><p class="a>b" id=c><a href="/a#1"><a x href='/a#2'></p><script>"<a>"</script>`, false)
	f.Add(`<svg><a xlink:href=a /></svg><template><a href=b></template><meta http-equiv=refresh content="0;url='c'">`, false)
	f.Fuzz(checkFastPath)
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

func BenchmarkRead(b *testing.B) {
	r := response(utf8HTML, samplePage())
	b.SetBytes(int64(len(r.Body)))
	b.ReportAllocs()
	for b.Loop() {
		parse(r)
	}
}
