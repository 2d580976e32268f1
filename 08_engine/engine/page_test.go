package engine_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/08_engine/engine"
	"example.com/spiderlab/kit/web"
)

func saved(contentType, body string) *page {
	return &page{Response: &web.Response{URL: a + "/dir/page?old=1", Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}}
}

func gzipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func TestXMLIsReadAsXML(t *testing.T) {
	const feed = `<rss version="2.0"><item><link><![CDATA[/one]]></link></item></rss>`
	for contentType, body := range map[string]string{
		"text/xml":             "<!-- a comment -->" + feed,
		"application/rss+xml":  "\uFEFF" + feed,
		"text/html":            `<?xml version="1.0"?>` + feed,
		"application/x-gzip":   gzipped(feed),
		"text/html; charset=x": `<?xml version="1.0"?><!DOCTYPE html><item><link title=XHTML></item><svg><item><link>/one`,
	} {
		assert.Contains(t, saved(contentType, body).XPath("//item/link").Texts(), "/one", contentType)
	}
	assert.PanicsWithError(t, "unpacking the file: it is larger than the limit of 50 MiB", func() {
		saved("", strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)), 51)).CSS("a")
	})
}

func TestABaseElementCountsWithoutASelector(t *testing.T) {
	link, err := saved("text/html", `<Base href="/docs/">`).Resolve("one")
	require.NoError(t, err)
	assert.Equal(t, a+"/docs/one", link)
}

func submit(t *testing.T, markup string, values url.Values) engine.Request {
	p := saved("text/html; charset=iso-8859-1", markup)
	require.NoError(t, p.Submit(p.CSS("form"), values, nothing))
	return p.Requests()[0]
}

func TestSubmitSendsWhatABrowserWould(t *testing.T) {
	for controls, want := range map[string]string{
		`<input type=HIDDEN name=a value="1&amp;"><input name=b><input value=nameless>`:                   "a=1%26&b=",
		`<input type=checkbox name=a checked><input type=radio name=b value=1>`:                           "a=on",
		`<input name=a disabled><fieldset disabled><input name=b></fieldset>`:                             "",
		`<select name=a><option disabled>0<option> x </select>`:                                           "a=x",
		`<select name=a><option>0<option selected value="">y</select>`:                                    "a=",
		`<select name=a multiple><option selected>1<option>2<option selected>3</select>`:                  "a=1&a=3",
		"<textarea name=a>\n1\n 2</textarea>":                                                             "a=1%0D%0A+2",
		`<button type=button name=a></button><button name=b value=go></button><input type=submit name=c>`: "b=go",
		`<input name=a form=other></form><input name=b form=f><input name=c>`:                             "b=",
	} {
		assert.Equal(t, want, string(submit(t, `<form id=f method=post>`+controls, nil).Body), controls)
	}

	req := submit(t, `<table><form><tr><td><input name=q><input name=gone><input name=n value=1>`, url.Values{"q": {"é日"}, "gone": nil})
	assert.Equal(t, a+"/dir/page?n=1&q=%E9%26%2326085%3B", req.URL)
	assert.Equal(t, a+"/dir/page?old=1", req.Header.Get("Referer"))

	req = submit(t, `<form method=POST action=up enctype=multipart/form-data accept-charset=UTF-8>`, url.Values{"q": {"é"}})
	received := httptest.NewRequest(req.Method, req.URL, bytes.NewReader(req.Body))
	received.Header = req.Header
	assert.Equal(t, "é", received.PostFormValue("q"))
	assert.Equal(t, a+"/dir/up", req.URL)
}

func TestAFormThatCannotBeSentIsAnError(t *testing.T) {
	for markup, want := range map[string]string{"<p>": "no form", "<form action=" + b + ">": "off the site"} {
		test(t, func(t *testing.T, w *world) {
			w.html(a+"/", markup)
			_, err := w.join(spider{Parse: func(p *page) error { return p.Submit(p.CSS("form"), nil, nothing) }}).Run(t.Context())
			assert.ErrorContains(t, err, want)
		})
	}
}
