package page

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/internal/plan"
)

const ms = time.Millisecond

// hostile is what a crawled site might put in a URL.
const hostile = `</script><!--<script>window.broken=1</script><img src=x onerror="window.broken=1">&amp;%s`

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, write(&out))
	return out.String()
}

func runPage(run *timeline.Run) func(io.Writer) error {
	return func(w io.Writer) error { return WriteRun(w, run) }
}

func pageData(t *testing.T, page string) (races [][]pageRun) {
	t.Helper()
	match := regexp.MustCompile(`type="application/json">([^<]*)</script>`).FindStringSubmatch(page)
	require.NotNil(t, match, "the data must hold no <")
	require.NoError(t, json.Unmarshal([]byte(match[1]), &races))
	return races
}

func TestHTMLData(t *testing.T) {
	// Page 0, then 1 and 2, then 3 and 4, and last 5, which 2 links to.
	run := plan.Plan{Model: plan.Pool, Pages: 6, Links: 2, Workers: 2}.Run()
	run.Pages[1].URL = hostile
	run.Pages[3].Steps[timeline.Fetch].Start -= ms / 100
	quarters := func(levels []float64) []float64 {
		n := len(levels)
		return []float64{levels[n/8], levels[3*n/8], levels[5*n/8], levels[7*n/8]}
	}

	got := pageData(t, written(t, runPage(run)))[0][0]
	assert.Equal(t, hostile, got.URL[1])
	assert.Equal(t, []int32{0, 1, 3}, got.Path)
	assert.Equal(t, []float64{1, 2, 2, 1}, quarters(got.InFlight))
	assert.Equal(t, []float64{0, 0, 1, 0}, quarters(got.Backlog))

	run.Unfetched, run.Summary.Stopped = []int32{0, 1}, "interrupted"
	got = pageData(t, written(t, runPage(run)))[0][0]
	assert.Equal(t, []float64{0, 1, 3, 2}, quarters(got.Backlog))
}

func TestRaceLeavesOutSitesWithNoRuns(t *testing.T) {
	run := plan.Plan{Model: plan.Pool, Pages: 3}.Run()
	races := pageData(t, written(t, func(w io.Writer) error {
		return WriteRace(w, [][]*timeline.Run{{run, {}}, nil, {run}})
	}))
	require.Len(t, races, 2)
	assert.Len(t, races[0], 2)
}

func TestWriteErrorsAreReported(t *testing.T) {
	r, w := io.Pipe()
	require.NoError(t, r.Close())
	run := plan.Plan{Model: plan.Pool, Pages: 3}.Run()
	require.ErrorIs(t, WriteRun(w, run), io.ErrClosedPipe)
}
