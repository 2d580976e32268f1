// Package dom selects parts of an HTML page or an XML document by CSS or XPath.
package dom

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Selection is a list of nodes. An empty one is safe to use: it has no text,
// no attributes and nothing inside.
type Selection []*html.Node

// Parse reads an HTML page in UTF-8, as a browser without scripts would, and
// selects its root. So selectors see inside noscript, and not inside template.
func Parse(page io.Reader) (Selection, error) {
	root, err := html.ParseWithOptions(page, html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, fmt.Errorf("reading the page: %w", err)
	}
	hideTemplates(root)
	return Selection{root}, nil
}

// hideTemplates turns each template's content into markup, which only
// [Selection.HTML] shows.
func hideTemplates(n *html.Node) {
	if n.DataAtom != atom.Template || n.Namespace != "" {
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			hideTemplates(child)
		}
		return
	}
	var content strings.Builder
	for n.FirstChild != nil {
		content.WriteString(Selection{n.FirstChild}.HTML())
		n.RemoveChild(n.FirstChild)
	}
	n.AppendChild(&html.Node{Type: html.RawNode, Data: content.String()})
}

// All yields each node as a selection of its own.
func (s Selection) All() iter.Seq[Selection] {
	return func(yield func(Selection) bool) {
		for i := range s {
			if !yield(s[i : i+1 : i+1]) {
				return
			}
		}
	}
}

// Attr returns an attribute of the first node, or "".
func (s Selection) Attr(name string) string {
	if len(s) > 0 {
		for _, attr := range s[0].Attr {
			if strings.EqualFold(attr.Key, name) {
				return attr.Val
			}
		}
	}
	return ""
}

// Text returns the text in the first node, on one line with single spaces.
// Scripts and styles within the node are not text.
func (s Selection) Text() string {
	if len(s) == 0 {
		return ""
	}
	return strings.Join(strings.Fields(string(appendText(nil, s[0]))), " ")
}

// Texts returns the [Selection.Text] of each node.
func (s Selection) Texts() []string {
	texts := make([]string, len(s))
	for i := range s {
		texts[i] = s[i:].Text()
	}
	return texts
}

// HTML returns the markup of the first node.
func (s Selection) HTML() string {
	var markup strings.Builder
	if len(s) > 0 && isXML(s[0]) {
		renderXML(&markup, s[0])
	} else if len(s) > 0 {
		_ = html.Render(&markup, s[0]) // a Builder takes any write
	}
	return markup.String()
}

func appendText(text []byte, n *html.Node) []byte {
	if n.Type == html.TextNode {
		return append(text, n.Data...)
	}
	for child := range n.ChildNodes() {
		switch child.DataAtom {
		case atom.Script, atom.Style:
		case atom.Br, atom.Hr, atom.P, atom.Div, atom.Li, atom.Dt, atom.Dd, atom.Td, atom.Th, atom.Option, atom.Pre,
			atom.Blockquote, atom.Section, atom.Article, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			text = append(appendText(append(text, ' '), child), ' ') // these separate words
		default:
			text = appendText(text, child)
		}
	}
	return text
}
