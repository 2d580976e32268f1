package dom

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parse(t *testing.T) Selection {
	doc, err := Parse(strings.NewReader(`<div id=outer><div id=inner>
		<p>One<br>t<b>w</b>o &amp;
		three<script>code()</script></p><a href="/1">first</a></div><a href="/2">second</a></div>`))
	require.NoError(t, err)
	return doc
}

func TestCSS(t *testing.T) {
	doc := parse(t)
	assert.Equal(t, "One two & three", doc.CSS("p").Text())
	assert.Equal(t, "code()", doc.CSS("script").Text())
	assert.Equal(t, "<b>w</b>", doc.CSS("b, a").HTML())
	assert.Equal(t, "/1", doc.CSS("a").Attr("href"))
	assert.Equal(t, []string{"first", "second"}, doc.CSS("div").CSS("a").Texts(), "each once")
	none := doc.CSS("table").CSS("td").XPath("a")
	assert.Empty(t, none.Text()+none.Attr("id")+none.HTML())
}

func TestXPath(t *testing.T) {
	doc := parse(t)
	var wg sync.WaitGroup
	for range 4 { // the library's compiled expressions have state
		wg.Go(func() {
			for range 3 {
				for expr, want := range map[string][]string{
					"//a/@href":                     {"/1", "/2"},
					"//a/text()":                    {"first", "second"},
					"(//a)[2]":                      {"second"},
					"(//a)[last()]":                 {"second"},
					"//a[contains(., 'sec')]":       {"second"},
					"//p/following-sibling::a[1]":   {"first"},
					"//b/ancestor::div[1]/@id":      {"inner"},
					"count(//a)":                    {"2"},
					"count(//b/ancestor::div)":      {"2"},
					"count(//a) > 2":                {"false"},
					"normalize-space((//a)[1])":     {"first"},
					"concat(//b, '-', string(//a))": {"w-first"},
					"//div/a":                       {"first", "second"},
					"//div//a/@href":                {"/1", "/2"},
					"//a | //b":                     {"w", "first", "second"},
					"//table":                       {},
				} {
					assert.Equal(t, want, doc.XPath(expr).Texts(), expr)
				}
			}
		})
	}
	wg.Wait()
	assert.Equal(t, []string{"/1"}, doc.CSS("#inner").XPath("//a/@href").Texts())
	assert.Equal(t, "outer", doc.CSS("#inner").XPath("..").Attr("id"))
}

func TestACompiledExpressionForgetsTheLastPage(t *testing.T) {
	for _, last := range []string{"1", "3", "2"} {
		n := int(last[0] - '0')
		doc, err := Parse(strings.NewReader(strings.Repeat("<p>x</p>", n-1) + "<p>" + last))
		require.NoError(t, err)
		for _, expr := range []string{"count(//p)", "(//p)[last()]", "//p[last()]", "string((//p)[last()])", "//p[position() = last()]"} {
			assert.Equal(t, last, doc.XPath(expr).Text(), expr)
		}
	}
}

func TestWrongSelectorsAreErrors(t *testing.T) {
	doc := parse(t)
	for _, selector := range []string{"", "a[", "//a", "a:has(", "a:has()", "a)", ":has(a,)"} {
		_, err := doc.TryCSS(selector)
		require.ErrorContains(t, err, "CSS selector", selector)
	}
	for _, expr := range []string{"", "//a[", "nothing(//a)", "//a]", "div p"} {
		_, err := doc.TryXPath(expr)
		require.ErrorContains(t, err, "XPath expression", expr)
	}
}

func TestSelectorsSeeInsideNoscriptAndNotInsideTemplate(t *testing.T) {
	doc, err := Parse(strings.NewReader(`<p><noscript><a>plain</a></noscript><template><a>unused</a></template>`))
	require.NoError(t, err)
	assert.Equal(t, []string{"plain"}, doc.CSS("a").Texts())
	assert.Equal(t, []string{"plain"}, doc.XPath("//a | //template/node()").Texts())
	assert.Equal(t, "plain", doc.Text())
	assert.Equal(t, "<template><a>unused</a></template>", doc.CSS("template").HTML())
}
