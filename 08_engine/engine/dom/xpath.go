package dom

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"
	"golang.org/x/net/html"
)

var (
	xpathString = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	capitalWord = regexp.MustCompile(`[\w-]*[A-Z][\w-]*`)
	infinity    = strings.NewReplacer("+", "", "Inf", "Infinity")
)

func compileXPath(text string) (query, error) {
	expr, err := xpath.Compile(text)
	if err != nil {
		return nil, err
	}
	// The library stops at a token that does not fit, unless a bracket is open.
	if _, err := xpath.Compile("(" + text + ")"); err != nil {
		return nil, errors.New("there is more after its end")
	}
	bare := xpathString.ReplaceAllString(text, "")
	if strings.Contains(bare, "processing-instruction(") {
		return nil, errors.New("processing-instruction() is not supported")
	}
	names := capitalWord.FindAllString(bare, -1)
	return func(from *html.Node) ([]*html.Node, error) {
		for _, name := range names {
			if lower := strings.ToLower(name); !isXML(from) && usesName(from, lower) {
				return nil, fmt.Errorf("names in HTML are in lower case, so write %s", lower)
			}
		}
		switch value := expr.Evaluate(&navigator{root: from, node: from}).(type) {
		case *xpath.NodeIterator:
			return inOrder(value), nil
		case float64:
			return []*html.Node{textNode(infinity.Replace(strconv.FormatFloat(value, 'f', -1, 64)))}, nil
		default:
			return []*html.Node{textNode(fmt.Sprint(value))}, nil
		}
	}, nil
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// inOrder returns the matches once each and in the page's order, which the
// library does not promise.
func inOrder(matches *xpath.NodeIterator) (found []*html.Node) {
	wanted := map[*html.Node][]int{} // the values of navigator.attr at each node
	var top *html.Node
	for matches.MoveNext() {
		at := matches.Current().(*navigator)
		top = at.node
		wanted[top] = append(wanted[top], at.attr)
	}
	var left int
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		if parts, ok := wanted[n]; ok {
			left--
			if slices.Contains(parts, 0) {
				found = append(found, n)
			}
			for i, attr := range n.Attr {
				if slices.Contains(parts, i+1) {
					found = append(found, textNode(attr.Val))
				}
			}
		}
		for child := n.FirstChild; child != nil && left > 0; child = child.NextSibling {
			visit(child)
		}
	}
	// Climb from one match until all are below, to walk no more of the page than that.
	for left = len(wanted); left > 0 && top != nil; top = top.Parent {
		found, left = nil, len(wanted)
		visit(top)
	}
	return found
}
