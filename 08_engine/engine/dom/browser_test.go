package dom

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const shop = `<!doctype html><main id=main>
<ol id=fruit><li id=fig class=new>3<li id=kiwi>14<li id=lime class=new>15<li id=pear class=new>9</ol>
<ol id=nuts><li id=pecan class=new>2<li id=acorn class=new>6</ol>
<div id=box><div id=card><h2 id=name><a id=link href=/x rel=NoFollow>Crème</a></h2><p id=blank> </p><p id=bare></p></div></div>
<form id=order method=POST><select id=size><option id=small>S<option id=large>L</select></form>
<svg id=logo viewBox="0 0 2 2"><clipPath id=clip /></svg></main>`

// browserCases holds what Chromium finds in shop: each match's id, or else its
// text. An XPath expression starts with / or (. The slow tests ask Chromium again.
var browserCases = map[string]string{
	`//li[@class="new"][2]`:             "lime acorn",
	`//li[position()>1][1]`:             "kiwi acorn",
	`(//li)[position()<3]`:              "fig kiwi",
	`(//li)[last()-1]`:                  "pecan",
	`//li[@id="pear"]/preceding::li[1]`: "lime",
	`//li[.>10]`:                        "kiwi lime",
	`//li[@id="fig"]/@class/..`:         "fig",
	`//*[@viewBox] | //ol[count(li)=2]`: "nuts logo",
	`(substring(//h2, 3, 2))`:           "èm",
	`(sum(//li) div 0)`:                 "Infinity",
	`(contains(/, "Crème"))`:            "true",
	`div:has(div p)`:                    "box",
	`div:has(main p)`:                   "",
	`div:has(> h2 a, > q)`:              "card",
	`div:has( div > h2 + p )`:           "box",
	`div:not(:has(div))`:                "card",
	`main:has(ol li:nth-child(2n + 4))`: "main",
	`:is(#nuts, form) > :where(li, a)`:  "pecan acorn",
	`a[rel=nofollow], [method='post']`:  "link order",
	`[id=LINK], [href^=""]`:             "",
	`A[HREF]`:                           "link",
	`p:empty`:                           "bare",
	`:checked`:                          "small",
	`:enabled`:                          "size small large",
}

func selectInShop(t *testing.T, selector string) (Selection, error) {
	doc, err := Parse(strings.NewReader(shop))
	require.NoError(t, err)
	if strings.IndexAny(selector, "/(") == 0 {
		return doc.TryXPath(selector)
	}
	return doc.TryCSS(selector)
}

func TestSelectsWhatABrowserWould(t *testing.T) {
	for selector, want := range browserCases {
		matches, err := selectInShop(t, selector)
		require.NoError(t, err)
		var got []string
		for match := range matches.All() {
			got = append(got, cmp.Or(match.Attr("id"), match.Text()))
		}
		assert.Equal(t, want, strings.Join(got, " "), selector)
	}
}

func TestRefusesWhatItWouldGetWrong(t *testing.T) {
	for selector, want := range map[string]string{
		"a::text":                    "call Text",
		"a::attr(href)":              "call Attr",
		":scope > p":                 "write XPath",
		"clipPath":                   ".//clipPath",
		"[viewBox]":                  "[@viewBox]",
		":lang(en)":                  "[lang|=en]",
		"h2:has(+ p)":                "not supported",
		"li:nth-child(2 of .new)":    "not supported",
		"//LI":                       "write li",
		`(id("fig"))`:                "id()",
		"//processing-instruction()": "not supported",
	} {
		_, err := selectInShop(t, selector)
		assert.ErrorContains(t, err, want, selector)
	}
}
