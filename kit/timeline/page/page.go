// Package page writes a run, or a race of several, as a web page that needs no
// other file. Go lays the runs out, and the scripts in this folder draw them.
package page

import (
	_ "embed"
	"encoding/json"
	"io"

	"example.com/spiderlab/internal/onepage"
	"example.com/spiderlab/kit/timeline"
)

var (
	//go:embed page.css
	style string
	//go:embed view.js
	viewJS string
	//go:embed track.js
	trackJS string
	//go:embed pointer.js
	pointerJS string
	//go:embed run.js
	runJS string
	//go:embed race.js
	raceJS string

	script = viewJS + trackJS + pointerJS + runJS + raceJS
)

// A Race is the runs of one site, which the page puts on one time axis.
type Race struct {
	Title   string   `json:"title"`
	About   string   `json:"about"`
	Verdict []string `json:"verdict"` // a sentence each
	Key     string   `json:"key"`     // what the marks in the results mean
	Rows    []Row    `json:"rows"`
}

// A Row is one lesson in a race.
type Row struct {
	Lesson  string        `json:"lesson"`
	Result  string        `json:"result"`  // its time and mark, or why it has none
	SpeedUp string        `json:"speedUp"` // may be empty
	Error   string        `json:"error"`   // all that it said, if it did not finish
	Wins    bool          `json:"wins"`
	Wrong   bool          `json:"wrong"`
	Run     *timeline.Run `json:"-"` // nil if it left none
}

// MarshalJSON lays the row's run out for the scripts.
func (r Row) MarshalJSON() ([]byte, error) {
	type fields Row // without this method
	return json.Marshal(struct {
		fields
		Run *runData `json:"run,omitzero"`
	}{fields(r), newRunData(r.Run)})
}

// WriteRun writes the page of one run.
func WriteRun(w io.Writer, r *timeline.Run) error {
	return onepage.Write(w, style, script, map[string]*runData{"run": newRunData(r)})
}

// WriteRaces writes a page that replays each race.
func WriteRaces(w io.Writer, races []Race) error {
	return onepage.Write(w, style, script, map[string][]Race{"races": races})
}
