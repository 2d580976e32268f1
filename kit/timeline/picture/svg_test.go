package picture

import (
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/internal/plan"
)

type picture struct {
	Title string   `xml:"title"`
	Texts []string `xml:"text"`
	Paths []struct {
		Class string `xml:"class,attr"`
		D     string `xml:"d,attr"`
	} `xml:"path"`
}

func svgOf(t *testing.T, run *timeline.Run) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, WriteSVG(&out, run))
	return out.String()
}

func drawn(t *testing.T, run *timeline.Run) (p picture) {
	t.Helper()
	require.NoError(t, xml.Unmarshal([]byte(svgOf(t, run)), &p))
	return p
}

func TestSVGShowsEachStepWhereItHappened(t *testing.T) {
	p := drawn(t, plan.Plan{Model: plan.Serial, Pages: 1, Fetch: 300 * ms, Parse: 24 * ms, Save: 300 * ms}.Run()) // a millisecond for each pixel
	assert.Contains(t, p.Texts, "master")
	require.Greater(t, len(p.Paths), 3)
	for i, want := range []string{"wait M112 44h300v11h-300z", "parse M412 44h24v11h-24z", "save M436 44h300v11h-300z"} {
		assert.Equal(t, want, p.Paths[i].Class+" "+p.Paths[i].D)
	}
}

func TestSVGStaysSmall(t *testing.T) {
	for _, m := range plan.Models {
		assert.Less(t, len(svgOf(t, plan.Plan{Model: m, Pages: 5000, Workers: 64}.Run())), 50_000, m)
	}
}

func TestSVGKeepsTextAsText(t *testing.T) {
	const hostile = `</text><script>&amp;%s`
	run := plan.Plan{Model: plan.Pool}.Run()
	run.Summary.Lesson, run.Summary.Site = hostile, "<&\x00>"
	assert.Contains(t, drawn(t, run).Title, hostile+" on <&\ufffd>")
}

func TestWriteErrorsAreReported(t *testing.T) {
	r, w := io.Pipe()
	require.NoError(t, r.Close())
	require.ErrorIs(t, WriteText(w, &timeline.Run{}, false), io.ErrClosedPipe)
	require.ErrorIs(t, WriteSVG(w, &timeline.Run{}), io.ErrClosedPipe)
}
