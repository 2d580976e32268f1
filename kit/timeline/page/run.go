package page

import (
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/chart"
)

// runData is a chart as the scripts read it. Times are in microseconds, and to
// keep the page small, lanes and pages come as one list for each field.
type runData struct {
	Lesson  string      `json:"lesson"`
	Site    string      `json:"site"`
	Outcome string      `json:"outcome"`
	Stopped string      `json:"stopped"`
	Bound   string      `json:"bound"`
	Figures [][2]string `json:"figures"` // name and value
	Stages  [][]string  `json:"stages"`  // the rows of a table
	Total   int         `json:"total"`   // the pages that there are to save
	End     int64       `json:"end"`
	Floor   int64       `json:"floor"`

	Bands     []bandData `json:"bands"`
	Band      []int      `json:"band"` // these three by lane
	Row       []int32    `json:"row"`
	Goroutine []int64    `json:"goroutine"`

	URL    []string    `json:"url"` // these six by page
	Status []int16     `json:"status"`
	Failed []bool      `json:"failed"`
	Repeat []bool      `json:"repeat"`
	Parent []int32     `json:"parent"`
	Steps  [3]stepData `json:"steps"`

	Errors map[int32]string     `json:"errors"` // these two for the pages that have any
	Pauses map[int32][][2]int64 `json:"pauses"`

	Missed     []string   `json:"missed"`
	MissedFrom []int32    `json:"missedFrom"`
	Waits      []waitData `json:"waits"`

	Path     []int32   `json:"path"`
	InFlight []float64 `json:"inFlight"`
	Backlog  []float64 `json:"backlog"`
}

type bandData struct {
	Role    string `json:"role"`
	Name    string `json:"name"`
	Lanes   int    `json:"lanes"`
	PerPage bool   `json:"perPage"`
}

type stepData struct {
	Lane  []int32 `json:"lane"` // -1 if the step never happened
	Start []int64 `json:"start"`
	Took  []int64 `json:"took"`
}

type waitData struct {
	timeline.Wait
	Lane int `json:"lane"` // -1 if the goroutine took no step
}

const plotSlices = 1500

// newRunData returns nil for a nil run.
func newRunData(r *timeline.Run) *runData {
	if r == nil {
		return nil
	}
	c, s := chart.New(r), &r.Summary
	path, pathTook := c.CriticalPath()
	d := &runData{
		Lesson: printable(s.Lesson), Site: printable(s.Site), Stopped: printable(s.Stopped),
		Outcome: c.Outcome(), Bound: c.Diagnose().Sentence, Total: max(s.SitePages, s.Pages-s.Duplicates),
		End: max(c.End.Microseconds(), 1), Floor: time.Duration(s.Floor).Microseconds(),
		Errors: map[int32]string{}, Pauses: map[int32][][2]int64{},
		Path:     path,
		InFlight: rounded(c.Running(timeline.Fetch, plotSlices)),
		Backlog:  rounded(c.Queued(timeline.Fetch, plotSlices)),
		Figures: [][2]string{
			{"elapsed", chart.Duration(s.Elapsed)}, {"floor", chart.Duration(s.Floor)}, {"critical path", chart.Duration(pathTook)},
			{"all waits", chart.Duration(s.Latency)}, {"CPU time", chart.Duration(s.CPU)},
			{"peak requests", cli.Number(s.PeakInFlight)}, {"peak goroutines", cli.Number(s.PeakGoroutines)},
		},
	}
	d.Figures = slices.DeleteFunc(d.Figures, func(f [2]string) bool { return f[1] == "0s" })
	for _, stage := range c.Stages() {
		name := stage.Step.String()
		if stage.Bottleneck {
			name += " (the limit)"
		}
		queue := fmt.Sprintf("%.1f", chart.Mean(c.Queued(stage.Step, 1)))
		d.Stages = append(d.Stages, []string{name, cli.Number(stage.Band.Lanes), chart.Percent(stage.Busy), stage.Throughput(), queue})
	}
	d.addLanes(c)
	d.addPages(c)
	return d
}

func (d *runData) addLanes(c *chart.Chart) {
	bandOf := map[chart.Role]int{}
	for i, b := range c.Bands {
		bandOf[b.Role] = i
		d.Bands = append(d.Bands, bandData{b.Role.String(), b.Name(), b.Lanes, b.PerPage})
	}
	laneOf := map[int64]int{}
	for i, l := range c.Lanes {
		laneOf[l.Goroutine] = i
		d.Band, d.Row, d.Goroutine = append(d.Band, bandOf[l.Role]), append(d.Row, l.Row), append(d.Goroutine, l.Goroutine)
	}
	for _, wait := range c.Waits {
		lane, ok := laneOf[wait.Goroutine]
		if !ok {
			lane = -1
		}
		d.Waits = append(d.Waits, waitData{wait, lane})
	}
}

func (d *runData) addPages(c *chart.Chart) {
	for i, page := range c.Pages {
		d.URL, d.Status, d.Parent = append(d.URL, printable(page.URL)), append(d.Status, page.Status), append(d.Parent, page.Parent)
		d.Failed, d.Repeat = append(d.Failed, page.Failed), append(d.Repeat, page.Repeat)
		for step, span := range &page.Steps {
			to := &d.Steps[step]
			to.Lane = append(to.Lane, c.LaneOf[i][step])
			to.Start, to.Took = append(to.Start, span.Start.Microseconds()), append(to.Took, span.Took().Microseconds())
		}
	}
	for i, text := range c.Errors {
		d.Errors[i] = printable(text)
	}
	for i, pauses := range c.Pauses {
		for _, pause := range pauses {
			d.Pauses[i] = append(d.Pauses[i], [2]int64{pause.Start.Microseconds(), pause.End.Microseconds()})
		}
	}
	for i, url := range c.Missed() {
		d.Missed, d.MissedFrom = append(d.Missed, printable(url)), append(d.MissedFrom, c.Unfetched[i])
	}
}

// printable shortens crawled text, and replaces its control characters.
func printable(text string) string { return cli.Plain(cli.Clip(text, 300)) }

func rounded(levels []float64) []float64 {
	for i, level := range levels {
		levels[i] = math.Round(level*10) / 10
	}
	return levels
}
