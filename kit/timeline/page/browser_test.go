//go:build slow

package page

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/internal/browser"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/internal/plan"
)

func open(t *testing.T, screen browser.Screen, write func(io.Writer) error) *browser.Page {
	t.Helper()
	probe, err := os.ReadFile(filepath.Join("testdata", "probe.js"))
	require.NoError(t, err)
	return browser.Open(t, screen, written(t, write), string(probe))
}

var (
	point   = browser.Eval[browser.Point]
	number  = browser.Eval[float64]
	strs    = browser.Eval[[]string]
	boolean = browser.Eval[bool]
)

func focused(p *browser.Page) string {
	return browser.Eval[string](p, `document.activeElement.textContent`)
}

// troubled is a pipeline in which page 1 fails after a retry, page 2 is
// fetched again, and one URL is never fetched.
func troubled() *timeline.Run {
	run := plan.Plan{Model: plan.Pipeline, Pages: 30, Parse: 5 * ms, Save: 5 * ms}.Run()
	run.Pages[1].Failed = true
	run.Errors = map[int32]string{1: "unexpected EOF"}
	run.Pauses = map[int32][]timeline.Span{1: {{Start: 75 * ms, End: 90 * ms}}}
	run.Pages[5].URL, run.Pages[5].Repeat = run.Pages[2].URL, true
	run.Pages[7].Steps[timeline.Fetch].Start -= ms
	run.Unfetched, run.UnfetchedURLs = []int32{0}, []string{"http://paper.test/forgotten"}
	return run
}

func TestBrowserHoverAndHostileText(t *testing.T) {
	run := troubled()
	run.Summary.Site, run.Pages[0].URL, run.Errors[1], run.UnfetchedURLs[0] = hostile, hostile, hostile, hostile
	run.Pages[1].URL = "javascript:window.broken=1\u202e"
	p := open(t, browser.Projector, runPage(run))
	assert.Equal(t, []string{"10_mine on " + hostile}, p.Texts("h1"))
	assert.Len(t, p.Texts("td:first-child"), 3, "stages")

	p.Hover(point(p, `find("path")[20]`))
	assert.Equal(t, []string{
		hostile, "status 200, on the critical path",
		"fetch: 50ms from 0s, by fetcher 1 (goroutine 1000000)",
		"parse: 5ms from 50ms, by parser 1 (goroutine 2000000)",
		"save: 5ms from 55ms, by saver (goroutine 3000000)",
	}, p.Texts(".tip div"))
	p.Hover(point(p, `inside("failed")`))
	assert.Subset(t, p.Texts(".tip div"), []string{"javascript:window.broken=1\ufffd", "status 200, retried once, on the critical path", "failed: " + hostile})
	p.Hover(point(p, `inside("repeat")`))
	assert.Contains(t, p.Texts(".tip div"), "status 200, fetched before")

	p.Find(".legend", "")
	p.Hover(point(p, `[inside("pause")[0] + 20, track(0).getBoundingClientRect().bottom - 20]`))
	assert.Subset(t, p.Texts(".tip div"), []string{"in flight: 9", "backlog: 10"}, "one of ten fetchers pauses")
	p.Hover(browser.Point{1, 1})
	assert.Empty(t, p.Texts(".tip"))
	assert.False(t, boolean(p, `Boolean(window.broken || document.querySelector("img, a"))`))
}

func TestBrowserKeyboard(t *testing.T) {
	p := open(t, browser.Projector, runPage(troubled()))
	p.Screenshot("run")
	assert.Equal(t, []string{"Failed (1)", "Fetched again (1)", "Found but never fetched (1)", "Slowest"}, p.Texts("h3"))

	p.Press("Tab", "Tab", "Home", "ArrowRight")
	assert.Equal(t, "2.55ms", browser.Eval[string](p, `document.activeElement.ariaValueText`))
	p.Press("End", "Tab", "Enter")
	assert.Equal(t, []string{"128ms"}, p.Texts(".clock"), "zoomed in")

	p.Press("Tab", "Tab", "Enter")
	assert.Contains(t, p.Texts("details div"), "failed: unexpected EOF")
	assert.Positive(t, number(p, `find("ink", 0, 1).length`), "the page is outlined")
	p.Press("Tab", "Tab", "Tab")
	assert.Equal(t, "http://paper.test/p/7 51ms", focused(p), "the slowest")
	p.Press("Tab", "Tab", "Tab", "Tab", "Tab", "Enter")
	assert.Len(t, p.Texts("summary"), 3+30)
	assert.Contains(t, focused(p), "http://paper.test/")
}

func TestBrowserTouch(t *testing.T) {
	p := open(t, browser.Phone, runPage(troubled()))
	assert.Subset(t, strs(p, `written()`), []string{"0s", "100ms"})
	failed := point(p, `inside("failed")`)
	p.Touch(failed)
	assert.Contains(t, p.Texts(".tip div"), "failed: unexpected EOF")
	p.Screenshot("run")

	p.Touch(p.Find("button", "Zoom in"))
	assert.Equal(t, []string{"128ms"}, p.Texts(".clock"))
	assert.Empty(t, p.Texts(".tip"))

	p.Touch(failed, failed.Plus(30, 0), failed.Plus(60, 0), failed.Plus(90, 0))
	zoomed := p.Texts(".clock")
	assert.NotEqual(t, []string{"128ms"}, zoomed, "a sideways drag zooms")
	p.Touch(failed, failed.Plus(6, -10), failed.Plus(20, -60), failed.Plus(40, -120))
	assert.Positive(t, number(p, `scrollY`))
	assert.Equal(t, zoomed, p.Texts(".clock"), "a scroll does not")
}

func TestBrowserZoom(t *testing.T) {
	p := open(t, browser.Projector, runPage(plan.Plan{Model: plan.Serial, Fetch: 9940 * time.Microsecond}.Run())) // 1s
	at := func(share float64) browser.Point {
		return point(p, fmt.Sprintf(`{ const { x, y, width } = track(0).getBoundingClientRect(); return [x + 124 + %f * (width - 124), y + 30]; }`, share))
	}
	p.Click(p.Find("button", "Replay"))
	boolean(p, `tick(80)`)
	p.Click(at(0.8), at(0.82), at(0.85).Plus(0, -200), at(0.9).Plus(0, -200)) // out of the track
	boolean(p, `tick(4000)`)
	assert.Equal(t, []string{"850ms"}, p.Texts(".clock"), "the replay is halfway through the new range")

	p.SetTheme("dark")
	assert.Equal(t, "rgb(13, 17, 23)", browser.Eval[string](p, `getComputedStyle(document.body).backgroundColor`))
	assert.Positive(t, number(p, `find("fetch").length`), "drawn in the new colours")
	assert.Contains(t, strs(p, `written()`), "820ms", "and still zoomed")
}

func TestBrowserStall(t *testing.T) {
	run := plan.Plan{Model: plan.Pool, Pages: 5, Workers: 2}.Run()
	run.Summary.Elapsed, run.Summary.Stopped = timeline.Millis(time.Minute), "stalled"
	run.Waits = []timeline.Wait{
		{Goroutine: 1, Place: "main.go:30", Doing: "waiting to send", Code: "urls <- link"},
		{Goroutine: 1e6, Place: "main.go:41", Doing: "waiting to send", Code: "pages <- page"},
		{Goroutine: 77, Place: "main.go:41", Doing: "waiting to send", Code: "pages <- page"},
	}
	p := open(t, browser.Projector, runPage(run))
	p.Screenshot("stall")
	assert.Equal(t, []string{"Stalled after 150ms, with 3 goroutines left waiting."}, p.Texts(".bound"))
	assert.Equal(t, []string{"master", "goroutine 77, worker 1"}, p.Texts("td:first-child"))
	assert.Subset(t, strs(p, `written()`), []string{"100ms", "main.go:30, waiting to send", "main.go:41, waiting to send"})
	p.Hover(point(p, `inside("stalled")`))
	assert.Equal(t, []string{"master is waiting to send", "main.go:30", "urls <- link"}, p.Texts(".tip div"))
}

func TestBrowserColoursOfALargeRunAreInProportion(t *testing.T) {
	run := plan.Plan{Model: plan.PerPage, Pages: 20_000, Fetch: 18 * ms, Parse: ms}.Run()
	p := open(t, browser.Projector, racePage(Race{Rows: []Row{{Run: run}}}))
	assert.InDelta(t, 18, number(p, `find("fetch", 1).length / find("parse", 1).length`), 3)
	assert.Less(t, number(p, `document.querySelectorAll("*").length`), 200.0, "there is no element for each span")
	p.Hover(point(p, `find("fetch", 1)[500]`))
	assert.Regexp(t, `^http://paper.test/p/\d{4,5}$`, p.Texts(".tip div")[0])
}

func race() Race {
	refused := plan.Plan{Model: plan.Pool, Fetch: 30 * ms}.Run()
	for _, page := range refused.Pages[20:] {
		page.Failed = true
	}
	return Race{Title: "paper", About: "100 pages", Verdict: []string{"fast wins."}, Key: "* wins", Rows: []Row{
		{Lesson: "slow", Result: "5.01s", SpeedUp: "1.0x", Run: plan.Plan{Model: plan.Serial}.Run()},
		{Lesson: "fast", Result: "551ms*", SpeedUp: "9.1x", Wins: true, Run: plan.Plan{Model: plan.Pool}.Run()},
		{Lesson: "refused", Result: "331ms!", Wrong: true, Run: refused},
		{Lesson: "typo", Result: "does not compile", Wrong: true, Error: hostile},
	}}
}

func TestBrowserRace(t *testing.T) {
	p := open(t, browser.Projector, racePage(race(), Race{Rows: []Row{{Run: &timeline.Run{}}}}, Race{Rows: []Row{{}}}))
	p.Screenshot("race")
	scores := func() []string { return p.Texts(".score")[:4] }
	final := []string{"5.01s 1.0x 100 of 100 saved", "551ms* 9.1x 100 of 100 saved", "331ms! 20 of 100 saved, 80 failed", "does not compile"}
	assert.Equal(t, final, scores())
	assert.Equal(t, []string{"fast wins."}, p.Texts(".bound p"))
	reach := func(n int) float64 {
		return number(p, fmt.Sprintf(`(find("fetch", %d).reduce((most, [x]) => Math.max(most, x), 0) - track(0).getBoundingClientRect().x) / track(0).clientWidth`, n))
	}
	assert.InDelta(t, 0.98, reach(2), 0.02, "the slowest does not set the scale")

	p.Click(p.Find("button", "Replay"))
	boolean(p, `tick(4000)`)
	assert.Equal(t, []string{"5 of 100 saved", "41 of 100 saved", "20 of 100 saved, 61 failed"}, scores()[:3])
	boolean(p, `tick(5000)`)
	assert.Equal(t, []string{"11 of 100 saved", final[1]}, scores()[:2], "as they were when the replay ended")

	p.Click(p.Find("button", "Zoom out"))
	assert.Equal(t, final, scores())
	assert.InDelta(t, 0.11, reach(2), 0.01)

	p.Press("Tab", "Tab", "Enter")
	assert.Contains(t, p.Texts("dialog .bound")[0], "Bound by the workers")
	assert.Less(t, number(p, `document.querySelector("dialog canvas").getBoundingClientRect().top`), 400.0)
	p.Screenshot("picked")
	p.Press("Escape")
	assert.Empty(t, p.Texts("dialog"))
	assert.Equal(t, "fast"+final[1], focused(p))
	p.Press("Tab", "Tab", "Enter")
	assert.Equal(t, []string{hostile}, p.Texts("pre"))
}

func TestBrowserRaceOnAPhone(t *testing.T) {
	p := open(t, browser.Phone, racePage(race()))
	p.Screenshot("race")
	p.Touch(p.Find("button", "fast"))
	assert.Len(t, p.Texts("dialog"), 1)
	p.Touch(p.Find("button", "← Back"))
	assert.Empty(t, p.Texts("dialog"))
}
