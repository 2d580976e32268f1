package explain

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A file of an overlay has a number and a ~ before its name.
var complaintPattern = regexp.MustCompile(`(?m)^(?:vet: )?(?:.*\d~)?(\S.*?\.go):(\d+)(?::\d+)?: (.*(?:\n\t.*)*)`)

// Complaints quotes the first few lines that the compiler or go vet names in
// output. Files, by name, take the place of those in dir.
func Complaints(dir string, files map[string]string, output string) string {
	var quotes []string
	for _, m := range complaintPattern.FindAllStringSubmatch(output, -1) {
		name := filepath.Clean(m[1])
		if filepath.IsAbs(name) {
			name, _ = filepath.Rel(dir, name)
		}
		text, ok := files[name]
		if !ok {
			raw, _ := os.ReadFile(filepath.Join(dir, name)) // without it, only the quote is missing
			text = string(raw)
		}
		line, _ := strconv.Atoi(m[2])
		quotes = append(quotes, Quote(placeIn(strings.Split(text, "\n"), name, line), m[3]))
	}
	quotes = slices.Compact(quotes)
	return strings.Join(quotes[:min(len(quotes), 3)], "")
}
