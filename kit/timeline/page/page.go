// Package page writes a run, or a race of several, as a web page that needs no other file.
package page

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/chart"
)

var (
	//go:embed page.css
	pageCSS string
	//go:embed track.js
	trackJS string
	//go:embed page.js
	pageJS string
)

// The policy forbids the page any request.
const pageFormat = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spiderlab</title>
<style>
%s</style>
<main><noscript>The timeline needs JavaScript.</noscript></main>
<div id="tip" hidden></div>
<script id="races" type="application/json">%s</script>
<script>
%s
%s</script>
</html>
`

// WriteRun writes the page of one run.
func WriteRun(w io.Writer, r *timeline.Run) error { return WriteRace(w, [][]*timeline.Run{{r}}) }

// WriteRace writes a page that needs no other file. Each race is the runs of
// one site, which the page puts on one time axis and can replay.
func WriteRace(w io.Writer, races [][]*timeline.Run) error {
	all := [][]pageRun{}
	for _, race := range races {
		var runs []pageRun
		for _, run := range race {
			runs = append(runs, forPage(chart.New(run)))
		}
		if runs != nil {
			all = append(all, runs)
		}
	}
	data, err := json.Marshal(all) // escapes <, so no URL can end the script element
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, pageFormat, pageCSS, data, trackJS, pageJS)
	return err
}

// A pageRun is a chart as the page's script reads it. Times are in
// microseconds, and what there is much of comes in columns.
type pageRun struct {
	Lesson  string      `json:"lesson"`
	Site    string      `json:"site"`
	Outcome string      `json:"outcome"`
	Stopped string      `json:"stopped"`
	Bound   string      `json:"bound"`
	Figures [][2]string `json:"figures"` // name and value
	Stages  [][]string  `json:"stages"`  // the rows of a table
	End     int64       `json:"end"`
	Floor   int64       `json:"floor"`

	Bands     []pageBand `json:"bands"`
	Band      []int      `json:"band"` // these three by lane
	Row       []int32    `json:"row"`
	Goroutine []int64    `json:"goroutine"`

	URL    []string    `json:"url"` // these five by page
	Status []int16     `json:"status"`
	Failed []bool      `json:"failed"`
	Parent []int32     `json:"parent"`
	Steps  [3]pageStep `json:"steps"`

	Path     []int32   `json:"path"`
	InFlight []float64 `json:"inFlight"`
	Backlog  []float64 `json:"backlog"`
}

type pageBand struct {
	Role    string `json:"role"`
	Name    string `json:"name"`
	Lanes   int    `json:"lanes"`
	OneShot bool   `json:"oneShot"`
}

type pageStep struct {
	Lane  []int32 `json:"lane"` // -1 if the step never happened
	Start []int64 `json:"start"`
	Took  []int64 `json:"took"`
}

const pageSlices = 1500

func forPage(c *chart.Chart) pageRun {
	s := &c.Summary
	path, pathTook := c.CriticalPath()
	p := pageRun{
		Lesson: cli.Plain(s.Lesson), Site: cli.Plain(chart.Clip(s.Site, 200)), Stopped: cli.Plain(s.Stopped),
		Outcome: c.Outcome(), Bound: c.Diagnose().Sentence,
		End: max(c.End.Microseconds(), 1), Floor: time.Duration(s.Floor).Microseconds(),
		Path:     path,
		InFlight: rounded(c.Running(timeline.Fetch, pageSlices)),
		Backlog:  rounded(c.Queued(timeline.Fetch, pageSlices)),
		Figures: [][2]string{
			{"elapsed", chart.Duration(s.Elapsed)}, {"floor", chart.Duration(s.Floor)}, {"critical path", chart.Duration(pathTook)},
			{"all waits", chart.Duration(s.Latency)}, {"CPU time", chart.Duration(s.CPU)},
			{"peak requests", cli.Number(s.PeakInFlight)}, {"peak goroutines", cli.Number(s.PeakGoroutines)},
		},
	}
	p.Figures = slices.DeleteFunc(p.Figures, func(f [2]string) bool { return f[1] == "0s" })
	for _, stage := range c.Stages() {
		name := stage.Step.String()
		if stage.Bottleneck {
			name += " (the limit)"
		}
		queue := fmt.Sprintf("%.1f", chart.Mean(c.Queued(stage.Step, 1)))
		p.Stages = append(p.Stages, []string{name, cli.Number(stage.Band.Lanes), chart.Percent(stage.Busy), stage.Throughput(), queue})
	}

	bandOf := map[chart.Role]int{}
	for i, b := range c.Bands {
		bandOf[b.Role] = i
		p.Bands = append(p.Bands, pageBand{b.Role.String(), b.Name(), b.Lanes, b.PerPage})
	}
	for _, l := range c.Lanes {
		p.Band, p.Row, p.Goroutine = append(p.Band, bandOf[l.Role]), append(p.Row, l.Row), append(p.Goroutine, l.Goroutine)
	}
	for i, page := range c.Pages {
		p.URL = append(p.URL, cli.Plain(chart.Clip(page.URL, 300)))
		p.Status, p.Failed, p.Parent = append(p.Status, page.Status), append(p.Failed, page.Failed), append(p.Parent, page.Parent)
		for step, span := range &page.Steps {
			to := &p.Steps[step]
			to.Lane = append(to.Lane, c.LaneOf[i][step])
			to.Start, to.Took = append(to.Start, span.Start.Microseconds()), append(to.Took, span.Took().Microseconds())
		}
	}
	return p
}

func rounded(levels []float64) []float64 {
	for i, level := range levels {
		levels[i] = math.Round(level*10) / 10
	}
	return levels
}
