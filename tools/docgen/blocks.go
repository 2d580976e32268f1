package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

const endMarker = "<!-- end -->"

var (
	startMarker = regexp.MustCompile(`^<!-- (excerpt|diff|picture) (.*) -->$`)
	argument    = regexp.MustCompile(`"(.+?)"(?: |$)|(\S+)`)
	hunkHeader  = regexp.MustCompile(`(?m)^@@ .*\n`)
)

// refill returns the text of a Markdown file in dir with fresh blocks.
func refill(text, dir string, pictures bool) (string, error) {
	var out []string
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		out = append(out, lines[i])
		marker := startMarker.FindStringSubmatch(lines[i])
		if marker == nil {
			continue
		}
		length := slices.Index(lines[i+1:], endMarker)
		if length < 0 || slices.ContainsFunc(lines[i+1:][:length], startMarker.MatchString) {
			return "", fmt.Errorf("line %d: this block has no %s", i+1, endMarker)
		}
		var args []string
		for _, m := range argument.FindAllStringSubmatch(marker[2], -1) {
			args = append(args, m[1]+m[2])
		}
		block, err := fill(marker[1], args, dir, pictures)
		if err != nil {
			return "", fmt.Errorf("line %d: %w", i+1, err)
		}
		out = append(out, block)
		i += length
	}
	return strings.Join(out, "\n"), nil
}

// fill returns what stands between a block's markers.
func fill(kind string, args []string, dir string, pictures bool) (string, error) {
	switch {
	case kind == "excerpt" && len(args) >= 1:
		code, err := excerpt(filepath.Join(dir, args[0]), args[1:])
		return "```go\n" + code + "```", err
	case kind == "diff" && len(args) >= 2:
		changes, err := compare(filepath.Join(dir, args[0]), filepath.Join(dir, args[1]), args[2:])
		return "```diff\n" + changes + "```", err
	case kind == "picture" && len(args) >= 2:
		var err error
		if pictures {
			err = draw(filepath.Join(dir, args[0]), filepath.Join(dir, args[1]), args[2:])
		}
		return fmt.Sprintf("![%s](%s)", strings.Join(append([]string{"The timeline of a run"}, args[2:]...), " "), args[0]), err
	}
	return "", fmt.Errorf("%s needs more file names", kind)
}

// compare returns the diff of two files' excerpts, without names and line numbers.
func compare(oldFile, newFile string, choice []string) (string, error) {
	before, oldErr := excerpt(oldFile, choice)
	after, newErr := excerpt(newFile, choice)
	if err := errors.Join(oldErr, newErr); err != nil {
		return "", err
	}
	hunks := hunkHeader.Split(string(diff.Diff("", []byte(before), "", []byte(after))), -1)[1:]
	if len(hunks) == 0 {
		return "", errors.New("the two files do not differ there")
	}
	return strings.Join(hunks, " ...\n"), nil
}
