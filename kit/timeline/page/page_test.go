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
	"example.com/spiderlab/kit/timeline/chart"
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

func racePage(races ...Race) func(io.Writer) error {
	return func(w io.Writer) error { return WriteRaces(w, races) }
}

func dataOf(t *testing.T, run *timeline.Run) runData {
	t.Helper()
	match := regexp.MustCompile(`type="application/json">([^<]*)</script>`).FindStringSubmatch(written(t, runPage(run)))
	require.NotNil(t, match, "the data must hold no <")
	var data struct{ Run runData }
	require.NoError(t, json.Unmarshal([]byte(match[1]), &data))
	return data.Run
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

	got := dataOf(t, run)
	assert.Equal(t, hostile, got.URL[1])
	assert.Equal(t, []int32{0, 1, 3}, got.Path)
	assert.Equal(t, []float64{1, 2, 2, 1}, quarters(got.InFlight))
	assert.Equal(t, []float64{0, 0, 1, 0}, quarters(got.Backlog))

	run.Unfetched, run.Summary.Stopped = []int32{0, 1}, "interrupted"
	got = dataOf(t, run)
	assert.Equal(t, []float64{0, 1, 3, 2}, quarters(got.Backlog))
}

func TestInFlightAddsUpToTheWaits(t *testing.T) {
	run := plan.Plan{Model: plan.Serial, Pages: 2, Fetch: 500 * ms}.Run()
	run.Pauses = map[int32][]timeline.Span{0: {{Start: 100 * ms, End: 200 * ms}, {Start: 250 * ms, End: 450 * ms}}}
	assert.InDelta(t, 0.7, chart.Mean(dataOf(t, run).InFlight), 0.01)
}

func TestWriteErrorsAreReported(t *testing.T) {
	r, w := io.Pipe()
	require.NoError(t, r.Close())
	run := plan.Plan{Model: plan.Pool, Pages: 3}.Run()
	require.ErrorIs(t, WriteRun(w, run), io.ErrClosedPipe)
	require.ErrorIs(t, WriteRaces(w, nil), io.ErrClosedPipe)
}
