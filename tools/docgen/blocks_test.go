package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sample = `package p

// A box holds.
type box[T any] struct{}

func (b *box[T]) spin() {
	for {
		if true {
			println("a b")
		}
	}
}
`

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

func TestRefill(t *testing.T) {
	dir := folder(t, map[string]string{
		"a.go": strings.ReplaceAll(sample, "\n", "\r\n"),
		"b.go": strings.Replace(sample, "true", "false", 1),
	})
	for marker, want := range map[string]string{
		`excerpt a.go`:                 "```go\n" + sample + "```",
		`excerpt a.go box`:             "```go\n// A box holds.\ntype box[T any] struct{}\n```",
		`excerpt a.go box.spin`:        "```go\n" + sample[strings.Index(sample, "func"):] + "```",
		`excerpt a.go "for {" "}"`:     "```go\nfor {\n\tif true {\n\t\tprintln(\"a b\")\n\t}\n}\n```",
		`excerpt a.go "if" "("a b")"`:  "```go\nif true {\n\tprintln(\"a b\")\n```",
		`diff a.go b.go "if" "print"`:  "```diff\n-if true {\n+if false {\n \tprintln(\"a b\")\n```",
		`picture a.svg . -site "wide"`: "![The timeline of a run -site wide](a.svg)",
	} {
		page := func(block string) string { return "a\n<!-- " + marker + " -->\n" + block + "<!-- end -->\nz\n" }
		for _, old := range []string{"", "stale\n", want + "\n"} {
			got, err := refill(page(old), dir, false)
			require.NoError(t, err)
			assert.Equal(t, page(want+"\n"), got)
		}
	}
}

func TestRefillRefuses(t *testing.T) {
	dir := folder(t, map[string]string{"a.go": sample})
	for block, want := range map[string]string{
		`excerpt a.go spin`:       "is called spin",
		`excerpt a.go "box" "}"`:  "exactly one line",
		`excerpt a.go "for" "no"`: "no line after",
		`excerpt gone.go`:         "gone.go",
		`diff a.go`:               "more file names",
		`diff a.go a.go`:          "do not differ",

		"excerpt a.go -->\nprose that must not be lost\n<!-- excerpt a.go": "has no <!-- end -->",
	} {
		_, err := refill("<!-- "+block+" -->\n<!-- end -->", dir, false)
		assert.ErrorContains(t, err, want)
	}
}
