package webpage

import (
	"bytes"
	"hash/maphash"
	"io"

	"golang.org/x/net/html/atom"

	"example.com/spiderlab/kit/web/internal/ascii"
)

// This file is a short cut. The tokenizer spends most of its time on what adds
// nothing to a page's title or links: text, tags such as <span class="x">, and
// links that it has read before. A skimmer passes over those where they are
// well formed, and leaves all else to the tokenizer. A fuzz test holds the
// result equal with and without it.

// wanted reports whether Parse, or the nesting, acts on a start tag.
func wanted(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.Area, atom.Base, atom.Frame, atom.Meta, atom.Template:
		return true
	}
	return holdsText(tag) || isForeignRoot(tag)
}

// A skimmer feeds the tokenizer about a tag at a time, so that there are
// moments when the tokenizer holds nothing unread and text can be skipped.
type skimmer struct {
	rest   []byte
	fed    int         // bytes read since the last token
	recent [128][]byte // hrefs that the tokenizer was given, by hash
}

// Read stops after a '>'. Within one long token it reads ever further, or the
// tokenizer would move that token once for each '>' in it.
func (s *skimmer) Read(p []byte) (int, error) {
	if len(s.rest) == 0 {
		return 0, io.EOF
	}
	piece := s.rest[:min(len(s.rest), len(p))]
	from := min(s.fed, len(piece))
	if end := bytes.IndexByte(piece[from:], '>'); end >= 0 {
		piece = piece[:from+end+1]
	}
	s.rest = s.rest[len(piece):]
	s.fed += len(piece)
	return copy(p, piece), nil
}

// skip advances to the next markup that the tokenizer must see. The tokenizer
// must be between two tokens of ordinary HTML.
func (s *skimmer) skip() {
	text := s.rest
	for {
		start := bytes.IndexByte(text, '<')
		if start < 0 {
			s.rest = nil
			return
		}
		tag, href, n := plainTag(text[start:])
		if n == 0 || wanted(tag) && (tag != atom.A || s.isNew(href)) {
			s.rest = text[start:]
			return
		}
		text = text[start+n:]
	}
}

var hrefSeed = maphash.MakeSeed()

// isNew reports false only if href, fragments aside, has been met before.
func (s *skimmer) isNew(href []byte) bool {
	if hash := bytes.IndexByte(href, '#'); hash > 0 && href[hash-1] != '&' { // not the # of &#47;
		href = href[:hash+1]
	}
	slot := &s.recent[maphash.Bytes(hrefSeed, href)%uint64(len(s.recent))]
	met := len(href) > 0 && bytes.Equal(*slot, href)
	*slot = href
	return !met
}

var (
	inName     = ascii.NewSet(ascii.Letters + ascii.Digits + "-_:")
	isLetter   = ascii.NewSet(ascii.Letters)
	isSpace    = ascii.NewSet(" \t\n\f\r")
	inUnquoted = ascii.NewSet(ascii.Letters + ascii.Digits + "-_:./#%")
)

// plainTag measures the tag with which text starts; n is 0 if that is not plainly
// a tag. It also returns the element that it opens, and its href as written.
func plainTag(text []byte) (tag atom.Atom, href []byte, n int) {
	name := len("<")
	closing := name < len(text) && text[name] == '/'
	if closing {
		name++
	}
	if name == len(text) || !isLetter[text[name]] {
		return 0, nil, 0
	}
	i := inName.Skip(text, name)
	if !closing {
		tag = lookUp(text[name:i])
	}
	for i < len(text) && isSpace[text[i]] {
		key := isSpace.Skip(text, i)
		i = inName.Skip(text, key)
		equals := i
		if i > key && i < len(text) && text[i] == '=' {
			i = valueEnd(text, i+1)
		}
		if href == nil && equals-key == len("href") && bytes.EqualFold(text[key:equals], []byte("href")) {
			href = text[equals:i]
		}
	}
	if i < len(text) && text[i] == '/' {
		i++
	}
	if i == len(text) || text[i] != '>' {
		return 0, nil, 0
	}
	return tag, href, i + 1
}

// valueEnd returns where the attribute value at text[i:] ends, or else len(text).
func valueEnd(text []byte, i int) int {
	if i < len(text) && (text[i] == '"' || text[i] == '\'') {
		if n := bytes.IndexByte(text[i+1:], text[i]); n >= 0 {
			return i + n + 2
		}
	} else if end := inUnquoted.Skip(text, i); end > i {
		return end
	}
	return len(text)
}
