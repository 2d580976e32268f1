package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	fencedCode  = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	inlineCode  = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`(?m)(?:\]\(|^\[[^^\]]+\]: +|\b(?:src|href)=")([^\s)"]+)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose returns a Markdown file's text without its blocks of code.
func prose(t *testing.T, file string) string {
	text, err := readText(file)
	require.NoError(t, err)
	return fencedCode.ReplaceAllString(text, "")
}

// anchors returns the names that GitHub gives to the headings in text.
func anchors(text string) map[string]bool {
	names := map[string]bool{}
	for _, m := range heading.FindAllStringSubmatch(text, -1) {
		base := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-")
		name := base
		for n := 1; names[name]; n++ {
			name = fmt.Sprint(base, "-", n)
		}
		names[name] = true
	}
	return names
}

// brokenLinks returns the relative links in a Markdown file that lead nowhere.
func brokenLinks(t *testing.T, file string) (broken []string) {
	for _, m := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(t, file), ""), -1) {
		u, err := url.Parse(m[1])
		require.NoError(t, err, file)
		if u.IsAbs() {
			continue
		}
		target := file
		if u.Path != "" {
			target = filepath.Join(filepath.Dir(file), u.Path)
		}
		_, err = os.Stat(target)
		if err != nil || u.Fragment != "" && filepath.Ext(target) == ".md" && !anchors(prose(t, target))[u.Fragment] {
			broken = append(broken, m[1])
		}
	}
	return broken
}

func TestLinksResolve(t *testing.T) {
	files, err := allMarkdown()
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		assert.Empty(t, brokenLinks(t, file), "these links in %s lead nowhere", file)
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	dir := folder(t, map[string]string{
		"a.md": "# A\n[ok](b.md#the-go-way-1) [ok](#a) [ok](https://go.dev/x) `f[T](x)`\n" +
			"```\n[code](x)\n```\n![no](c.svg) [no](b.md#comment) [no](#b)\n\n[no]: d.md\n",
		"b.md": "# The `go` way?\n## The go way\n```\n# comment\n```\n",
	})
	assert.Equal(t, []string{"c.svg", "b.md#comment", "#b", "d.md"}, brokenLinks(t, filepath.Join(dir, "a.md")))
}
