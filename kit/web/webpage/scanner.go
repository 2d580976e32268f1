package webpage

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A scanner steps through the start tags of a page.
type scanner struct {
	token // the current one
	nesting
	current []byte // the page from the current token on
	rest    []byte // the page after the current token

	// For the tokens that fastpath.go cannot read; see tokenize.
	input     bytes.Reader
	tokenizer html.Tokenizer
	fresh     *html.Tokenizer // on input, and never run: copying it resets tokenizer
}

// A token is a piece of a page, such as a tag or a comment.
type token struct {
	kind  html.TokenType
	tag   atom.Atom // 0 for a name that HTML does not define
	attrs []attribute
}

type attribute struct{ name, value []byte }

func newScanner(text []byte, xhtml bool) *scanner {
	s := &scanner{rest: text, nesting: nesting{xhtml: xhtml}}
	s.fresh = html.NewTokenizer(&s.input)
	return s
}

// next moves to the next tag that opens an element of the page, if there is one.
func (s *scanner) next() bool {
	for {
		if s.current = s.skipText(); s.current == nil {
			return false
		}
		size := s.readPlainTag() // the fast way
		if size == 0 {
			size = s.readToken()
		}
		s.rest = s.current[size:]

		switch s.kind {
		case html.EndTagToken:
			s.close(s.tag)
		case html.StartTagToken, html.SelfClosingTagToken:
			inPage := s.open(&s.token)
			if s.rawText {
				s.skipRawText()
			}
			if inPage {
				return true
			}
		}
	}
}

// tokenize starts the tokenizer afresh, and has it read the current token.
func (s *scanner) tokenize() html.TokenType {
	s.input.Reset(s.current)
	s.tokenizer = *s.fresh // html.NewTokenizer would allocate a buffer each time
	s.tokenizer.AllowCDATA(s.xhtml || s.foreign())
	return s.tokenizer.Next()
}

// readToken reads any token, and returns its size.
func (s *scanner) readToken() int {
	s.token = token{kind: s.tokenize(), attrs: s.attrs[:0]}
	size := len(s.tokenizer.Raw()) // at an error, that is the rest of the page
	name, more := s.tokenizer.TagName()
	s.tag = atom.Lookup(name)
	for more {
		var a attribute
		a.name, a.value, more = s.tokenizer.TagAttr()
		s.attrs = append(s.attrs, a)
	}
	if len(s.attrs) > 100 { // the tokenizer's map of them would slow every later tag
		s.fresh = html.NewTokenizer(&s.input)
	}
	return size
}

// skipRawText passes over the content of a script, a style or the like.
func (s *scanner) skipRawText() {
	size, ok := plainRawText(s.rest, s.tag)
	if !ok && s.tokenizeRawText() {
		size = len(s.tokenizer.Raw())
	}
	s.rest = s.rest[size:]
}

// tokenizeRawText has the tokenizer read the current element's content, if it has any.
func (s *scanner) tokenizeRawText() bool {
	s.tokenize()
	return s.tokenizer.Next() == html.TextToken
}

// text returns the content of the current title element, as document.title does.
func (s *scanner) text() string {
	if !s.rawText || !s.tokenizeRawText() {
		return ""
	}
	var text []byte
	for word := range bytes.FieldsFuncSeq(s.tokenizer.Text(), func(r rune) bool { return r <= ' ' && isSpace[r] }) {
		text = append(append(text, ' '), word...)
	}
	return string(bytes.TrimPrefix(text, []byte(" ")))
}

// href returns where the current a or area tag leads.
func (s *scanner) href() (ref []byte, ok bool) {
	ref, ok = s.attr("href")
	if !ok && s.foreign() {
		return s.attr("xlink:href")
	}
	return ref, ok
}

// attr returns the value of one of the tag's attributes, valid until the next tag.
func (t *token) attr(name string) (value []byte, ok bool) {
	for _, a := range t.attrs {
		if len(a.name) == len(name) && strings.EqualFold(string(a.name), name) {
			return a.value, true
		}
	}
	return nil, false
}
