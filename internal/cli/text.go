package cli

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
)

// isControl reports whether a terminal would obey r rather than show it.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// Plain makes a line of crawled text safe to print, by replacing its control characters.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// PlainJSON makes one line of JSON safe to print, without changing its value,
// by escaping the control characters that encoding/json leaves alone.
func PlainJSON(line []byte) []byte {
	if !bytes.ContainsFunc(line, isControl) {
		return line
	}
	var out []byte
	for _, r := range string(line) {
		if isControl(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = append(out, string(r)...)
		}
	}
	return out
}
