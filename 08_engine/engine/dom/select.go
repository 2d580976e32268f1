package dom

import (
	"fmt"
	"slices"
	"sync"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// CSS returns the elements within s that match a selector. Like
// regexp.MustCompile, it panics if the selector is wrong.
func (s Selection) CSS(selector string) Selection { return must(s.TryCSS(selector)) }

// XPath is like [Selection.CSS], for an XPath 1.0 expression that starts at each
// node of s. An attribute, a string or a number comes as a node with that text.
func (s Selection) XPath(expr string) Selection { return must(s.TryXPath(expr)) }

func must(s Selection, err error) Selection {
	if err != nil {
		panic(err)
	}
	return s
}

// TryCSS is [Selection.CSS] for a selector that may be wrong.
func (s Selection) TryCSS(selector string) (Selection, error) {
	return s.find(source{"CSS selector", selector}, compileCSS)
}

// TryXPath is [Selection.XPath] for an expression that may be wrong.
func (s Selection) TryXPath(expr string) (_ Selection, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library's way to refuse an argument
			err = fmt.Errorf("XPath expression %q: %v", expr, cause)
		}
	}()
	return s.find(source{"XPath expression", expr}, compileXPath)
}

// A query finds nodes from one node. It is not safe for concurrent use.
type query func(from *html.Node) ([]*html.Node, error)

type source struct{ language, text string }

// compiled holds caches of queries, so that a selector is not compiled for each page.
var compiled = sync.Pool{New: func() any { return map[source]query{} }}

const maxCompiled = 500 // a spider may make up a new selector for each page

func (s Selection) find(src source, compile func(string) (query, error)) (found Selection, err error) {
	cache := compiled.Get().(map[source]query)
	defer compiled.Put(cache)
	q := cache[src]
	if q == nil {
		if q, err = compile(src.text); err != nil {
			return nil, fmt.Errorf("%s %q: %w", src.language, src.text, err)
		}
		if len(cache) == maxCompiled {
			clear(cache)
		}
		cache[src] = q
	}
	for _, n := range s {
		more, err := q(n)
		if err != nil {
			return nil, fmt.Errorf("%s %q: %w", src.language, src.text, err)
		}
		if len(s) == 1 {
			return more, nil
		}
		found = append(found, more...)
	}
	seen := map[*html.Node]bool{} // two ways may lead to one node
	return slices.DeleteFunc(found, func(n *html.Node) bool {
		again := seen[n]
		seen[n] = true
		return again
	}), nil
}

// usesName reports whether n, or an element above or below it, has this tag or attribute.
func usesName(n *html.Node, name string) bool {
	has := func(n *html.Node) bool {
		return n.Type == html.ElementNode &&
			(n.Data == name || slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }))
	}
	for above := n; above != nil; above = above.Parent {
		if has(above) {
			return true
		}
	}
	return cascadia.Query(n, cascadia.Selector(has)) != nil
}
