package cli

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Width is the most columns that a line of output should take.
const Width = 80

// Wrap breaks text between words into lines that fit Width, each ending in a
// newline. The first line starts with label, and the others with indent. The
// text is made safe to print, as by Plain.
func Wrap(text, label, indent string) string {
	var out strings.Builder
	line, gap := label, ""
	for word := range strings.FieldsSeq(text) {
		if gap != "" && utf8.RuneCountInString(line+gap+word) > Width {
			out.WriteString(line + "\n")
			line, gap = indent, ""
		}
		line, gap = line+gap+Plain(word), " "
	}
	return out.String() + line + "\n"
}

// Clip shortens text to n characters, the last of which is then an ellipsis.
func Clip(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return text
}

// Plural counts a regular English noun: "1 page", "1,200 pages", "2 retries".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	switch end := noun[max(0, len(noun)-2):]; {
	case strings.HasSuffix(end, "y") && !strings.ContainsAny(end, "aeiou"):
		noun = strings.TrimSuffix(noun, "y") + "ie"
	case end == "ch" || end == "sh" || end == "ss" || strings.HasSuffix(end, "x"):
		noun += "e"
	}
	return Number(n) + " " + noun + "s"
}

// Number writes a count with commas between its thousands.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}
