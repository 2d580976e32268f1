package webpage

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxIslands bounds the work for each end tag. Real pages need two or three.
const maxIslands = 32

// A nesting remembers the few open elements that change what a tag means. A
// browser learns that from its tree, which costs far more to build.
type nesting struct {
	xhtml     bool
	raw       bool        // the last tag opened an element of text, such as a script
	templates int         // open templates, whose content is not part of the page
	islands   []atom.Atom // open svg and math, and the elements in them that hold HTML again
}

// track takes note of z's current token, and tells z how to read on. It returns
// the element that the token opens, or 0 if that is none or none that counts.
func (n *nesting) track(z *html.Tokenizer, token html.TokenType) atom.Atom {
	n.raw = false
	var tag atom.Atom
	switch token {
	case html.StartTagToken, html.SelfClosingTagToken:
		tag = n.start(z, tagName(z), token == html.SelfClosingTagToken)
	case html.EndTagToken:
		n.end(tagName(z))
	}
	z.AllowCDATA(n.xhtml || n.foreign())
	if n.templates > 0 {
		return 0
	}
	return tag
}

func (n *nesting) start(z *html.Tokenizer, tag atom.Atom, selfClosing bool) atom.Atom {
	if n.foreign() && endsForeign(tag) {
		n.leaveForeign()
	}
	foreign := n.foreign()
	empty := selfClosing && (foreign || n.xhtml || isForeignRoot(tag)) // HTML ignores the slash
	// Without scripts, a noscript element holds markup like any other.
	if n.raw = holdsText(tag) && !foreign && !empty; !n.raw {
		z.NextIsNotRawText()
	}
	switch {
	case empty:
	case isForeignRoot(tag), foreign && holdsHTML(tag):
		if len(n.islands) < maxIslands {
			n.islands = append(n.islands, tag)
		}
	case tag == atom.Template && !foreign:
		if _, shown := attr(z, "shadowrootmode"); !shown || n.templates > 0 {
			n.templates++
		}
	}
	if foreign && tag != atom.A {
		return 0 // an icon's title is not the page's
	}
	return tag
}

func (n *nesting) end(tag atom.Atom) {
	for i, open := range slices.Backward(n.islands) {
		if open == tag {
			n.islands = n.islands[:i]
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

// ordinary reports whether what follows is plain HTML, where no end tag matters.
func (n *nesting) ordinary() bool {
	return !n.raw && n.templates == 0 && len(n.islands) == 0
}

// foreign reports whether tags are now SVG's or MathML's.
func (n *nesting) foreign() bool {
	return len(n.islands) > 0 && isForeignRoot(n.islands[len(n.islands)-1])
}

func (n *nesting) leaveForeign() {
	for n.foreign() {
		n.islands = n.islands[:len(n.islands)-1]
	}
}

func isForeignRoot(tag atom.Atom) bool { return tag == atom.Svg || tag == atom.Math }

func holdsText(tag atom.Atom) bool {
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

// tagName is z.TagName without the copy that it makes of every name.
func tagName(z *html.Tokenizer) atom.Atom {
	name := bytes.TrimPrefix(z.Raw()[len("<"):], []byte("/"))
	end := inName.Skip(name, 0)
	if c := name[end]; !isSpace[c] && c != '/' && c != '>' {
		return 0 // no element has such a name
	}
	return lookUp(name[:end])
}

// lookUp is atom.Lookup for a name in any case.
func lookUp(name []byte) atom.Atom {
	var lower [len("foreignobject")]byte // the longest that matters
	if len(name) > len(lower) {
		return 0
	}
	for i, c := range name {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return atom.Lookup(lower[:len(name)])
}
