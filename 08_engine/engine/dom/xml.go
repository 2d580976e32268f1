package dom

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

const (
	xmlNamespace = "xml" // marks the nodes that ParseXML makes
	maxDepth     = 512   // as for HTML
)

// ParseXML reads an XML document, such as a sitemap or a feed, and selects its
// root. Names keep their case and their prefix, as in pubDate and dc:creator.
func ParseXML(document io.Reader) (Selection, error) {
	decoder := xml.NewDecoder(document)
	decoder.CharsetReader = charset.NewReaderLabel
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity // feeds often hold &nbsp; or a bare &
	root := &html.Node{Type: html.DocumentNode, Namespace: xmlNamespace}
	if err := readChildren(decoder, root, 0); err != nil {
		line, _ := decoder.InputPos()
		return nil, fmt.Errorf("reading XML, at line %d: %w", line, err)
	}
	return Selection{root}, nil
}

// readChildren reads up to parent's end tag.
func readChildren(decoder *xml.Decoder, parent *html.Node, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("elements nest more than %d deep", maxDepth)
	}
	var text []byte // text and CDATA in a row make one node
	for {
		token, err := decoder.RawToken() // unlike Token, it keeps prefixes
		if data, ok := token.(xml.CharData); ok {
			text = append(text, data...)
			continue
		}
		if len(text) > 0 && depth > 0 {
			parent.AppendChild(textNode(string(text)))
		}
		text = text[:0]
		switch {
		case errors.Is(err, io.EOF) && depth == 0:
			return nil
		case errors.Is(err, io.EOF):
			return fmt.Errorf("<%s> has no end tag", parent.Data)
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			child := &html.Node{Type: html.ElementNode, Data: fullName(token.Name), Namespace: xmlNamespace}
			for _, attr := range token.Attr {
				child.Attr = append(child.Attr, html.Attribute{Key: fullName(attr.Name), Val: attr.Value})
			}
			parent.AppendChild(child)
			if err := readChildren(decoder, child, depth+1); err != nil {
				return err
			}
		case xml.EndElement:
			if name := fullName(token.Name); name != parent.Data {
				return fmt.Errorf("unexpected </%s>", name)
			}
			return nil
		}
	}
}

// isXML reports whether n is an XML document, or an element of one.
func isXML(n *html.Node) bool { return n.Namespace == xmlNamespace }

func fullName(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// renderXML is html.Render for XML, in which a link or a meta may have content.
func renderXML(out *strings.Builder, n *html.Node) {
	switch n.Type {
	case html.TextNode:
		out.WriteString(html.EscapeString(n.Data))
	case html.ElementNode:
		out.WriteString("<" + n.Data)
		for _, attr := range n.Attr {
			fmt.Fprintf(out, ` %s="%s"`, attr.Key, html.EscapeString(attr.Val))
		}
		out.WriteString(">")
		defer out.WriteString("</" + n.Data + ">")
	}
	for child := range n.ChildNodes() {
		renderXML(out, child)
	}
}
