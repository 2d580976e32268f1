package dom

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestXML(t *testing.T) {
	doc, err := ParseXML(strings.NewReader("<?xml version='1.0' encoding='ISO-8859-1'?>" + `
		<rss xmlns="urn:feed" xmlns:atom="urn:atom"><item>
			<title>Caf` + "\xe9" + `&nbsp;&amp; <![CDATA[<b>bar</b>]]></title>
			<atom:link href="/self"/><link>/?a=1&b=2</link><pubDate>today</pubDate>
		</item></rss>`))
	require.NoError(t, err)
	for expr, want := range map[string][]string{
		"//title/text()":    {"Café & <b>bar</b>"},
		"//item/link":       {"/?a=1&b=2"},
		"//atom:link/@href": {"/self"},
		"//pubDate":         {"today"},
		"//pubdate":         {},
	} {
		assert.Equal(t, want, doc.XPath(expr).Texts(), expr)
	}
	assert.Equal(t, "<link>/?a=1&amp;b=2</link>", doc.CSS("item > link").HTML())
}

func TestBrokenXMLIsAnError(t *testing.T) {
	for document, want := range map[string]string{
		"<a>\n<b>cut sho":           "line 2: <b> has no end tag",
		"<a><b></a>":                "unexpected </a>",
		strings.Repeat("<a>", 1000): "more than 512 deep",
	} {
		_, err := ParseXML(strings.NewReader(document))
		assert.ErrorContains(t, err, want)
	}
}
