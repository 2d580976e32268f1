package dom

import (
	"reflect"
	"strings"

	"github.com/antchfx/xpath"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A navigator is the cursor with which the XPath library walks a page.
type navigator struct {
	root, node *html.Node
	attr       int // the number of the attribute that it is on, from 1; 0 is the node itself
}

func (c *navigator) NodeType() xpath.NodeType {
	switch {
	case c.attr > 0:
		return xpath.AttributeNode
	case c.node.Type == html.ElementNode:
		return xpath.ElementNode
	case c.node.Type == html.TextNode:
		return xpath.TextNode
	case c.node.Type == html.CommentNode:
		return xpath.CommentNode
	}
	return xpath.RootNode
}

func (c *navigator) name() (prefix, local string) {
	if c.attr > 0 {
		local = c.node.Attr[c.attr-1].Key
	} else if c.node.Type == html.ElementNode {
		local = c.node.Data
	}
	if before, after, ok := strings.Cut(local, ":"); ok && before != "" {
		return before, after
	}
	return "", local
}

func (c *navigator) Prefix() string    { prefix, _ := c.name(); return prefix }
func (c *navigator) LocalName() string { _, local := c.name(); return local }

func (c *navigator) Value() string {
	if c.attr > 0 {
		return c.node.Attr[c.attr-1].Val
	}
	if c.node.Type == html.TextNode || c.node.Type == html.CommentNode {
		return c.node.Data
	}
	var text strings.Builder
	for n := range c.node.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

// Identity is an address. Without it the library tells nodes apart by counting
// their siblings, which is quadratic on a long list.
func (c *navigator) Identity() uint64 {
	if c.attr > 0 {
		return uint64(reflect.ValueOf(&c.node.Attr[c.attr-1]).Pointer())
	}
	return uint64(reflect.ValueOf(c.node).Pointer())
}

func (c *navigator) Copy() xpath.NodeNavigator { return new(*c) }
func (c *navigator) MoveToRoot()               { c.node, c.attr = c.root, 0 }
func (c *navigator) MoveToChild() bool {
	return c.node.DataAtom != atom.Template && c.move(c.node.FirstChild)
}
func (c *navigator) MoveToNext() bool     { return c.move(c.node.NextSibling) }
func (c *navigator) MoveToPrevious() bool { return c.move(c.node.PrevSibling) }
func (c *navigator) MoveToFirst() bool {
	return c.node.PrevSibling != nil && c.move(c.node.Parent.FirstChild)
}

func (c *navigator) MoveToParent() bool {
	if c.attr > 0 {
		c.attr = 0
		return true
	}
	return c.move(c.node.Parent)
}

func (c *navigator) MoveToNextAttribute() bool {
	if c.attr == len(c.node.Attr) {
		return false
	}
	c.attr++
	return true
}

func (c *navigator) MoveTo(other xpath.NodeNavigator) bool {
	*c = *other.(*navigator)
	return true
}

// move goes to a neighbour, if there is one. An attribute has none.
func (c *navigator) move(to *html.Node) bool {
	if c.attr > 0 || to == nil {
		return false
	}
	c.node = to
	return true
}
