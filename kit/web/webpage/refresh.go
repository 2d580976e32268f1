package webpage

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// refreshDelay matches what comes before the URL in "5; url=/next".
var refreshDelay = regexp.MustCompile(`^\s*[\d.]+(?:\s*[;,]|\s)\s*(?i:url\s*=\s*)?`)

// refreshTarget returns where z's current meta tag sends a browser, if it does.
func refreshTarget(z *html.Tokenizer) (ref string, ok bool) {
	var refresh bool
	var content []byte
	for more := true; more; {
		var key, value []byte
		switch key, value, more = z.TagAttr(); string(key) {
		case "http-equiv":
			refresh = bytes.EqualFold(value, []byte("refresh"))
		case "content":
			content = value
		}
	}
	if !refresh {
		return "", false
	}
	return parseRefresh(string(content))
}

// parseRefresh reads a meta refresh's content, or a Refresh header.
func parseRefresh(content string) (ref string, ok bool) {
	delay := refreshDelay.FindString(content)
	ref = content[len(delay):]
	if delay == "" || ref == "" {
		return "", false
	}
	if quote := ref[:1]; quote == `"` || quote == "'" {
		ref, _, _ = strings.Cut(ref[1:], quote)
	}
	return ref, true
}
