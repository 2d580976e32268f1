// Package onepage writes a web page that needs no other file and no network.
package onepage

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
)

var (
	//go:embed base.css
	baseStyle string
	//go:embed base.js
	baseScript string
)

// The policy forbids the page any request.
const format = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spiderlab</title>
<style>
%s
%s</style>
<main><noscript>This page needs JavaScript.</noscript></main>
<script id="data" type="application/json">%s</script>
<script>
%s
%s</script>
</html>
`

// Write writes a page whose script finds data in the constant of that name, and
// fills the main element. The style and script follow base.css and base.js.
func Write[Data any](w io.Writer, style, script string, data Data) error {
	text, err := json.Marshal(data) // escapes <, so no crawled text can end the script element
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, format, baseStyle, style, text, baseScript, script)
	return err
}
