package picture

import (
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/internal/plan"
)

const ms = time.Millisecond

func text(t *testing.T, run *timeline.Run, color bool) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, WriteText(&out, run, color))
	return out.String()
}

// row returns the cells of the line with that label.
func row(t *testing.T, picture, label string) string {
	t.Helper()
	lines := strings.Split(picture, "\n")
	prefix := fmt.Sprintf("%15s ", label)
	i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, prefix) })
	require.GreaterOrEqual(t, i, 0, "no row %q in\n%s", label, picture)
	return lines[i][len(prefix):]
}

func TestTextSummary(t *testing.T) {
	run := plan.Plan{Model: plan.Pool}.Run()
	assert.True(t, strings.HasPrefix(text(t, run, false), "10_mine on paper: 100 pages\n"))

	run.Summary = timeline.Summary{
		Lesson: "10_mine", Site: "paper", Pages: 1234, Failed: 2, Barred: 3, Retries: 1, Stopped: "interrupted",
		Elapsed: timeline.Millis(612_345 * time.Microsecond), Floor: timeline.Millis(500 * ms), Latency: timeline.Millis(5123 * ms),
		PeakInFlight: 10, PeakGoroutines: 11,
	}
	out := text(t, run, false)
	assert.Contains(t, out, "10_mine on paper: 1,234 pages, 2 failed, 3 barred by robots.txt, 1 retry\nStopped early: interrupted\n")
	assert.Contains(t, out, "Took 612ms (floor 500ms); all waits 5.12s; peak 10 requests, 11 goroutines.\n")
}

func TestTextShowsEachStepWhereItHappened(t *testing.T) {
	run := plan.Plan{Model: plan.Serial, Pages: 2, Fetch: 10 * ms, Parse: 5 * ms, Save: 15 * ms}.Run()
	run.Pages[1].Failed = true
	run.Summary.Elapsed = timeline.Millis(63 * ms) // a millisecond for each column
	out := text(t, run, false)
	assert.Equal(t, "══════════█████▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒xxxxxxxxxx█████▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒···", row(t, out, "master"))
	assert.Contains(t, out, "═ waiting  █ parsing  ▒ saving  · idle  x failed\n")
}

func TestTextShowsStepsThatTookNoTime(t *testing.T) {
	run := plan.Plan{Model: plan.Pool, Pages: 1, Fetch: time.Hour}.Run()
	save := &run.Pages[0].Steps[timeline.Save]
	save.Start = save.End
	assert.Equal(t, strings.Repeat("·", 62)+":", row(t, text(t, run, false), "master"))
}

func TestTextMarksPagesFetchedTwiceOrNever(t *testing.T) {
	run := plan.Plan{Model: plan.Serial, Pages: 3}.Run()
	run.Pages[2].URL, run.Pages[2].Repeat = run.Pages[1].URL, true
	for n := range 20 {
		run.Unfetched, run.UnfetchedURLs = append(run.Unfetched, 0), append(run.UnfetchedURLs, fmt.Sprint("http://paper.test/lost/", n))
	}
	out := text(t, run, false)
	assert.Regexp(t, "^[═╡]{42}2{21}$", row(t, out, "master"))
	assert.Contains(t, out, "3 pages, 1 fetched more than once\n")
	assert.Contains(t, out, "Fetched again: /p/1\nFound but never fetched: /lost/0 /lost/1 /lost/2 /lost/3 /lost/4 and 15 more\n")

	run.Summary.Stopped = "reached -max-pages"
	assert.NotContains(t, text(t, run, false), "never")
}

func TestLanesAreNamedForWhatTheyDid(t *testing.T) {
	labels := regexp.MustCompile(`(?m)^ *([0-9, ]*(?:master|goroutine|worker|fetcher|parser|saver)(?:s| \d+)?)[ ┐]`)
	for m, want := range map[plan.Model][]string{
		plan.Serial:   {"master"},
		plan.PerPage:  {"master", "100 goroutines"},
		plan.Pool:     {"master", "worker 1", "worker 2"},
		plan.Shared:   {"worker 1", "worker 2"},
		plan.Pipeline: {"fetcher 1", "fetcher 2", "parser 1", "parser 2", "saver"},
	} {
		var got []string
		for _, match := range labels.FindAllStringSubmatch(text(t, plan.Plan{Model: m, Workers: 2}.Run(), false), -1) {
			got = append(got, match[1])
		}
		assert.Equal(t, want, got, m)
	}
}

func TestManyLanesFold(t *testing.T) {
	out := text(t, plan.Plan{Model: plan.Pool, Pages: 2001, Links: 2000, Workers: 2000}.Run(), false)
	top, bottom := row(t, out, "2,000 workers┐"), row(t, out, "0┘")
	assert.Regexp(t, "^·{26,28}═+·+$", top, "all start after the first page")
	assert.Regexp(t, "^-{26,28}═+", bottom, "one fetches the first page")
}

func TestGoroutinePerPageCascades(t *testing.T) {
	out := text(t, plan.Plan{Model: plan.PerPage}.Run(), false)
	assert.Regexp(t, "^═{5,20}$", row(t, out, "100 goroutines"))
	assert.Regexp(t, "^ {5,20}═{5,20}$", row(t, out, "one per page"))
	assert.Regexp(t, "═{40}", row(t, out, "~10 at once┐"))
}

func TestStages(t *testing.T) {
	out := text(t, plan.Plan{Model: plan.Pipeline, Save: 100 * ms, Savers: 2}.Run(), false)
	assert.Regexp(t, `\nfetch +10% busy +20 of 200 pages/s +queue \S+ ~\d\n`, out)
	assert.Regexp(t, `\nsave +98% busy +20 of 20 pages/s +queue ▃█\S+_ ~43 ◄ limit\n`, out)
	assert.NotContains(t, text(t, plan.Plan{Model: plan.Pool}.Run(), false), "queue")
}

func TestTextFitsOneScreen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	upTo := func(bits int) int { return 1 + random.IntN(1<<random.IntN(bits+1)) }
	colors := regexp.MustCompile("\x1b\\[[0-9;]+m")
	for range 200 {
		p := plan.Plan{
			Model: plan.Models[random.IntN(len(plan.Models))], Pages: upTo(9), Links: upTo(8), Workers: upTo(8), Parsers: upTo(6), Savers: upTo(5),
			Fetch: time.Duration(upTo(40)), Parse: time.Duration(upTo(30)), Save: time.Duration(upTo(35)),
		}
		run := p.Run()
		run.Pages[0].Failed = random.IntN(2) == 0
		run.Pages[p.Pages/2].Repeat = random.IntN(2) == 0
		if s := &run.Summary; random.IntN(2) == 0 {
			s.Site, s.Stopped = strings.Repeat("long/", 50), strings.Repeat("why ", 90)
			run.Waits, run.Unfetched, run.UnfetchedURLs = make([]timeline.Wait, 1), []int32{0}, []string{s.Site}
			s.Failed, s.Barred, s.Retries, s.PeakGoroutines, s.Floor = 1e6, 1e6, 1e6, 1e6, s.Elapsed
		}
		out := text(t, run, false)
		require.LessOrEqual(t, strings.Count(out, "\n"), 22, "%+v\n%s", p, out)
		for line := range strings.SplitSeq(out, "\n") {
			require.LessOrEqual(t, utf8.RuneCountInString(line), 80, "%+v\n%s", p, out)
		}
		require.NotRegexp(t, "NaN|Inf|%!|\x1b", out)
		require.Equal(t, out, colors.ReplaceAllString(text(t, run, true), ""), "colour adds nothing else")
	}
}

func TestCrawledTextCannotSteerTheTerminal(t *testing.T) {
	run := plan.Plan{Model: plan.Pool}.Run()
	run.Summary.Site, run.Summary.Stopped = "a\x1b[2Jb", "c\r\u202ed"
	out := text(t, run, false)
	assert.Contains(t, out, "a\ufffd[2Jb")
	assert.Contains(t, out, "c \ufffdd")
}

func BenchmarkWriteText(b *testing.B) {
	for _, model := range []plan.Model{plan.PerPage, plan.Pool, plan.Pipeline} {
		for _, pages := range []int{20_000, 200_000} {
			b.Run(fmt.Sprintf("model=%s/pages=%d", model, pages), func(b *testing.B) {
				run := plan.Plan{Model: model, Pages: pages, Workers: 64}.Run()
				b.ReportAllocs()
				for b.Loop() {
					require.NoError(b, WriteText(io.Discard, run, true))
				}
			})
		}
	}
}
