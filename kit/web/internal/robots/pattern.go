package robots

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/spiderlab/kit/web/internal/ascii"
)

const (
	unreserved = ascii.Letters + ascii.Digits + "-._~"
	// Escaping one of these changes what a URL means. * and $ are left out,
	// since a pattern can name them only by their escapes.
	reserved = ":/?@!&()+,;=[]"
)

// A pattern matches the start of a path. In it * stands for any text, and a
// final $ for the end of the path.
type pattern struct {
	parts    []string // the text between the stars
	anchored bool
	length   int
}

func compile(text string) pattern {
	text, anchored := strings.CutSuffix(text, "$")
	text = normalize(text, true)
	p := pattern{parts: strings.Split(text, "*"), anchored: anchored, length: len(text)}
	if anchored {
		p.length++
	}
	return p
}

// matches takes each part at its earliest place, which leaves the most room
// for the rest. So it never backtracks, however many stars there are.
func (p pattern) matches(path string) bool {
	rest, ok := strings.CutPrefix(path, p.parts[0])
	for i := 1; ok && i < len(p.parts); i++ {
		if p.anchored && i == len(p.parts)-1 {
			return strings.HasSuffix(rest, p.parts[i])
		}
		_, rest, ok = strings.Cut(rest, p.parts[i])
	}
	return ok && (!p.anchored || rest == "")
}

// normalize gives one spelling to all the ways of percent-encoding s.
func normalize(s string, keepStars bool) string {
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c, escaped := s[i], false
		if c == '%' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, escaped = byte(n), true
				i += 2
			}
		}
		switch {
		case strings.IndexByte(unreserved, c) >= 0,
			!escaped && (strings.IndexByte(reserved, c) >= 0 || c == '*' && keepStars):
			out = append(out, c)
		default:
			out = fmt.Appendf(out, "%%%02X", c)
		}
	}
	return string(out)
}

var (
	escapeSlashes   = strings.NewReplacer(":", "%3A", "/", "%2F")
	unescapeSlashes = strings.NewReplacer("%3A", ":", "%2F", "/")
)

// spellings returns the forms of a path and query that a pattern may match.
// In a query, unlike in a path, : and / mean the same whether escaped or not.
func spellings(target string) []string {
	target = normalize(target, false)
	path, query, _ := strings.Cut(target, "?")
	if !strings.ContainsAny(query, ":/%") {
		return []string{target}
	}
	return []string{target, path + "?" + escapeSlashes.Replace(query), path + "?" + unescapeSlashes.Replace(query)}
}
