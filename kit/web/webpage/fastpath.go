package webpage

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/spiderlab/kit/web/internal/ascii"
)

// This file is a fast path. The tokenizer takes a page a byte at a time and
// copies what it finds, but most markup is plain: well formed, with nothing to
// decode. Whatever is in doubt is left to the tokenizer, and a fuzz test checks
// that the result is the same as with the tokenizer alone.

var (
	isLetter   = ascii.NewSet(ascii.Letters)
	isSpace    = ascii.NewSet(" \t\n\f\r")
	inName     = ascii.NewSet(ascii.Letters + ascii.Digits + "-_:")
	inUnquoted = ascii.NewSet(ascii.Letters + ascii.Digits + "-_:./#%")
	inQuotes   = ascii.NewSet("\"'&\r\x00").Complement()
)

// skipText returns the rest of the page from its next '<' on, or nil. It passes
// over plain end tags too, unless they may close something that we keep track of.
func (s *scanner) skipText() []byte {
	for text := s.rest; ; {
		start := bytes.IndexByte(text, '<')
		if start < 0 {
			return nil
		}
		text = text[start:]
		if byteAt(text, 1) != '/' || !isLetter[byteAt(text, 2)] || s.nested() {
			return text
		}
		end := inName.Skip(text, 3)
		if byteAt(text, end) != '>' {
			return text
		}
		text = text[end+1:]
	}
}

// readPlainTag reads the current token and returns its size, or 0 if it is not a
// plain tag.
func (s *scanner) readPlainTag() int {
	t, text := &s.token, s.current
	t.kind, t.attrs = html.StartTagToken, t.attrs[:0]
	name := len("<")
	if byteAt(text, name) == '/' {
		t.kind = html.EndTagToken
		name++
	}
	if !isLetter[byteAt(text, name)] {
		return 0
	}
	i := inName.Skip(text, name)
	t.tag = lookUp(text[name:i])
	for isSpace[byteAt(text, i)] {
		name = isSpace.Skip(text, i)
		i = inName.Skip(text, name)
		if i == name {
			break
		}
		a := attribute{name: text[name:i]}
		if byteAt(text, i) == '=' {
			a.value, i = plainValue(text, i+1)
		}
		t.attrs = append(t.attrs, a)
	}
	if byteAt(text, i) == '/' && t.kind == html.StartTagToken {
		t.kind = html.SelfClosingTagToken
		i++
	}
	if byteAt(text, i) != '>' {
		return 0
	}
	return i + 1
}

// plainValue returns the attribute value at text[i:], and where it ends. If it
// is not plain, that is len(text).
func plainValue(text []byte, i int) (value []byte, end int) {
	if quote := byteAt(text, i); quote == '"' || quote == '\'' {
		if end := inQuotes.Skip(text, i+1); byteAt(text, end) == quote {
			return text[i+1 : end], end + 1
		}
	} else if end := inUnquoted.Skip(text, i); end > i {
		return text[i:end], end
	}
	return nil, len(text)
}

// plainRawText returns how much of text comes before the element's end tag. It
// gives up at a start tag of the same name: after <!--<script>, the next
// </script> does not end a script.
func plainRawText(text []byte, tag atom.Atom) (size int, ok bool) {
	name := []byte(tag.String())
	for i := 0; tag != atom.Plaintext; { // which has no end tag
		skipped := bytes.IndexByte(text[i:], '<')
		if skipped < 0 {
			break
		}
		size = i + skipped
		i = size + 1
		isEnd := byteAt(text, i) == '/'
		if isEnd {
			i++
		}
		if end := i + len(name); end < len(text) && bytes.EqualFold(text[i:end], name) {
			if isEnd && text[end] == '>' {
				return size, true
			}
			break
		}
	}
	return 0, false
}

// byteAt returns text[i], or 0 past the end.
func byteAt(text []byte, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}

// lookUp is atom.Lookup for a name in any case.
func lookUp(name []byte) atom.Atom {
	if tag := atom.Lookup(name); tag != 0 && tag != atom.ForeignObject { // the one atom with a capital
		return tag
	}
	var lower [32]byte // longer than any name that HTML defines
	name = name[:min(len(name), len(lower))]
	for i, c := range name {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return atom.Lookup(lower[:len(name)])
}
