package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"example.com/spiderlab/internal/cli"
)

// signaturesName names the race that extracts from Python's manual.
const signaturesName = "signatures"

// The check finds signatures without a selector library, as those are among the things tested.
var (
	signatureTerm = regexp.MustCompile(`(?s)<dt class="sig sig-object py" id="([^"]*)">(.*?)</dt>`)
	anyTag        = regexp.MustCompile(`<[^>]*>`)
)

type signature struct{ URL, Name, Text string }

// signatureTrack is f's track, with the job of saving every signature.
func (f *folder) signatureTrack() *track {
	want := map[signature]bool{}
	for name, page := range f.pages {
		for _, term := range signatureTerm.FindAllStringSubmatch(string(page), -1) {
			want[signature{"/" + name, term[1], oneLine(html.UnescapeString(anyTag.ReplaceAllString(term[2], "")))}] = true
		}
	}
	t := f.track(signaturesName)
	t.job, t.about = extracting, cli.Plural(len(want), "signature")+" from "+t.about
	t.verify = func(file, origin string) error {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		missing := maps.Clone(want)
		for line := range bytes.Lines(text) {
			var got signature
			err := json.Unmarshal(line, &got)
			got.URL, got.Text = strings.TrimPrefix(got.URL, origin), oneLine(got.Text)
			if err != nil || !missing[got] {
				return fmt.Errorf("a wrong or repeated record for %s", got.Name)
			}
			delete(missing, got)
		}
		if len(missing) > 0 {
			return fmt.Errorf("%s missing", cli.Plural(len(missing), "signature"))
		}
		return nil
	}
	return t
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
