package webpage

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxDepth bounds the work for each end tag. Real pages need two or three.
const maxDepth = 32

// A nesting remembers the few open elements that change what a tag means. A
// browser learns that from its tree, which costs far more to build.
type nesting struct {
	xhtml     bool
	rawText   bool        // the last tag opened an element that holds no tags, such as a script
	templates int         // open templates, whose content is not part of the page
	stack     []atom.Atom // open svg and math, and the elements in them that hold HTML again
}

// open takes note of a start tag, and reports whether its element is part of the page.
func (n *nesting) open(t *token) bool {
	if n.foreign() && endsForeign(t.tag) {
		n.leaveForeign()
	}
	foreign := n.foreign()
	empty := t.kind == html.SelfClosingTagToken && (foreign || n.xhtml || isForeignRoot(t.tag)) // HTML ignores the slash
	n.rawText = holdsRawText(t.tag) && !foreign && !empty
	switch {
	case empty:
	case isForeignRoot(t.tag), foreign && holdsHTML(t.tag):
		if len(n.stack) < maxDepth {
			n.stack = append(n.stack, t.tag)
		}
	case t.tag == atom.Template && !foreign:
		if _, shown := t.attr("shadowrootmode"); !shown || n.templates > 0 {
			n.templates++
		}
	}
	return n.templates == 0 && (!foreign || t.tag == atom.A) // an icon's title is not the page's
}

// close takes note of an end tag.
func (n *nesting) close(tag atom.Atom) {
	for i, open := range slices.Backward(n.stack) {
		if open == tag {
			n.stack = n.stack[:i]
			return
		}
	}
	if tag == atom.Template && n.templates > 0 {
		n.templates--
		n.leaveForeign()
	} else if n.foreign() && endsForeign(tag) {
		n.leaveForeign()
	}
}

// nested reports whether any element that we keep track of is open.
func (n *nesting) nested() bool { return n.templates > 0 || len(n.stack) > 0 }

// foreign reports whether we are in SVG or MathML, which HTML calls foreign content.
func (n *nesting) foreign() bool {
	return len(n.stack) > 0 && isForeignRoot(n.stack[len(n.stack)-1])
}

func (n *nesting) leaveForeign() {
	for n.foreign() {
		n.stack = n.stack[:len(n.stack)-1]
	}
}

func isForeignRoot(tag atom.Atom) bool { return tag == atom.Svg || tag == atom.Math }

// holdsRawText leaves out noscript, which without scripts holds markup.
func holdsRawText(tag atom.Atom) bool {
	switch tag {
	case atom.Iframe, atom.Noembed, atom.Noframes, atom.Plaintext, atom.Script,
		atom.Style, atom.Textarea, atom.Title, atom.Xmp:
		return true
	}
	return false
}

func holdsHTML(tag atom.Atom) bool {
	switch tag {
	case atom.Foreignobject, atom.Desc, atom.Title, atom.Mi, atom.Mn, atom.Mo, atom.Ms, atom.Mtext:
		return true
	}
	return false
}

// endsForeign reports whether tag shows that an svg or math was left unclosed.
func endsForeign(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Blockquote, atom.Body, atom.Br, atom.Center, atom.Code,
		atom.Dd, atom.Div, atom.Dl, atom.Dt, atom.Em, atom.Embed, atom.H1, atom.H2,
		atom.H3, atom.H4, atom.H5, atom.H6, atom.Head, atom.Hr, atom.I, atom.Img, atom.Li,
		atom.Listing, atom.Menu, atom.Meta, atom.Nobr, atom.Ol, atom.P, atom.Pre, atom.Ruby,
		atom.S, atom.Small, atom.Span, atom.Strike, atom.Strong, atom.Sub, atom.Sup,
		atom.Table, atom.Tt, atom.U, atom.Ul, atom.Var:
		return true
	}
	return false
}
