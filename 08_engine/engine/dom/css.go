package dom

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

const quoted = `"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`

var (
	// cssToken matches a string, an attribute test, a combinator or comma with
	// its spaces, a name with any opening bracket, or else one character.
	cssToken = regexp.MustCompile(`(?s)` + quoted + `|\[(?:` + quoted + `|[^\]])*\]|\s*[>+~,]\s*|\s*\)|\s+|` +
		`(?:[.#]|::?)?(?:\\[[:xdigit:]]{1,6}\s?|\\.|[\w-]|[^[:ascii:]])+\(?|.`)

	// anyCase matches a test of an attribute whose value HTML compares in any
	// case, unless the test already ends with the flag i.
	anyCase = regexp.MustCompile(`(?i)^\[\s*(accept|accept-charset|align|alink|axis|bgcolor|charset|checked|clear|codetype|color|` +
		`compact|declare|defer|dir|direction|disabled|enctype|face|frame|hreflang|http-equiv|lang|language|link|media|method|multiple|` +
		`nohref|noresize|noshade|nowrap|readonly|rel|rev|rules|scope|scrolling|selected|shape|target|text|type|valign|valuetype|vlink)` +
		`\s*[~|^$*]?=\s*(` + quoted + `|[\w-]+)\s*\]$`)

	// emptyPart matches a test for an empty part of a value, which nothing passes.
	emptyPart = regexp.MustCompile(`^\[[^=]*[~^$*]=\s*(""|'')\s*\]$`)

	// capitalName matches a token that starts with a tag's or an attribute's name that has a capital.
	capitalName = regexp.MustCompile(`^\[?\s*([\w\\:-]*[A-Z][\w\\:-]*)`)
)

// refused says what to write in place of a token that is not supported.
var refused = map[string]string{
	"::text":  `leave out ::text, and call Text or Texts, as in CSS("h1").Text()`,
	"::attr(": `leave out ::attr, and call Attr, as in CSS("a").Attr("href")`,
	":scope":  `:scope is not supported; for a node's children write XPath, as in ./p`,
	":lang(":  `:lang is not supported; write [lang|=en]`,
}

// corrected holds a browser's meaning of the pseudo-classes that the library reads otherwise.
var corrected = map[string]string{
	":empty":   `:empty:not(:matchesOwn([\s\S]))`,
	":link":    `:link:not(link)`,
	":enabled": `:enabled:not(:link)`,
	":checked": `:not(:not(:checked, select:not([multiple], :has([selected])) > option:first-child))`,
}

func compileCSS(selector string) (query, error) {
	tokens := cssToken.FindAllString(strings.TrimSpace(selector), -1)
	var names []string
	for _, token := range tokens {
		if advice, ok := refused[token]; ok {
			return nil, errors.New(advice)
		}
		if name := capitalName.FindStringSubmatch(token); name != nil {
			names = append(names, strings.ReplaceAll(name[1], `\`, ""))
		}
	}
	group, err := cascadia.ParseGroup(translate(tokens))
	if err != nil {
		return nil, fmt.Errorf("it is wrong or not supported: %w", err)
	}
	return func(from *html.Node) ([]*html.Node, error) {
		// The library reads names in lower case, which suits HTML but not SVG or XML.
		for _, name := range names {
			if usesName(from, name) {
				return nil, fmt.Errorf("CSS cannot match the capitals in %s; write XPath, as in .//%[1]s or .//*[@%[1]s]", name)
			}
		}
		return cascadia.QueryAll(from, group), nil
	}, nil
}

// translate rewrites what the library would read differently from a browser.
// Its :has(a b) also takes an a outside the element, so that becomes
// :has(a:has(b)), and :has(> a) becomes its own :haschild(a). It has no :is,
// but :not(:not(a, b)) means the same.
func translate(tokens []string) string {
	type bracket struct {
		has   bool
		steps int // of the :has( and :haschild( that are open in it
		end   string
	}
	var out strings.Builder
	open := []bracket{{}}
	for i, token := range tokens {
		in, word := &open[len(open)-1], strings.ToLower(strings.TrimSpace(token))
		step := func(text string) {
			in.steps++
			out.WriteString(text)
		}
		if in.has && in.steps == 0 && word != "" && word != ">" {
			step(":has(")
		}
		switch {
		case in.has && word == "":
			if before := strings.TrimSpace(tokens[i-1]); in.steps > 0 && !slices.Contains([]string{">", "+", "~"}, before) {
				step(":has(")
			}
		case in.has && word == ">":
			step(":haschild(")
		case in.has && word == ",":
			out.WriteString(strings.Repeat(")", in.steps) + ",")
			in.steps = 0
		case word == ")" && len(open) > 1:
			out.WriteString(strings.Repeat(")", in.steps) + in.end)
			open = open[:len(open)-1]
		case word == ":has(", word == ":is(", word == ":where(":
			out.WriteString(":not(:not(")
			open = append(open, bracket{has: word == ":has(", end: "))"})
		case strings.HasSuffix(word, "(") && !strings.HasSuffix(word, `\(`):
			out.WriteString(token)
			open = append(open, bracket{end: ")"})
		case corrected[word] != "":
			out.WriteString(corrected[word])
		case emptyPart.MatchString(token):
			out.WriteString(":not(*)")
		case anyCase.MatchString(token):
			out.WriteString(strings.TrimSuffix(token, "]") + " i]")
		default:
			out.WriteString(token)
		}
	}
	return out.String()
}
