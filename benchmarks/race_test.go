package main

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/timeline"
)

// An outcome is a made-up result of the lesson with the next number.
type outcome struct {
	bound, ms, lost, sockets int // a bound of 0 is none
	err, cause               string
}

func judged(t require.TestingT, name string, workers int, outcomes ...outcome) *race {
	s, err := newRaceSite(site.Named(name))
	require.NoError(t, err)
	r := newRace(s, workers, make([]entrant, len(outcomes)))
	for i, o := range outcomes {
		res, bound := r.Results[i], o.bound
		res.entrant.short = "0" + string(rune('1'+i))
		if bound == 0 {
			bound = site.Unlimited
		}
		if bound != workers {
			res.entrant.fixedBound = bound
		}
		res.attempt = attempt{Lost: o.lost, Error: o.err, cause: o.cause}
		res.Summary = timeline.Summary{
			Lesson: res.entrant.short + "_a_lesson_with_a_very_long_name", Workers: o.bound, SocketLimit: o.sockets,
			Pages: r.Pages, Failed: o.lost, PeakInFlight: min(bound, r.Pages),
			Elapsed: timeline.Millis(time.Duration(o.ms) * time.Millisecond), Floor: timeline.Millis(s.Floor(bound)),
		}
	}
	r.judge()
	return r
}

func TestWhyFollowsTheResults(t *testing.T) {
	for _, c := range []struct {
		site     string
		workers  int
		outcomes []outcome
		want     string
	}{
		{"default", 10, []outcome{{bound: 1, ms: 5100}, {ms: 235, cause: "A"}, {bound: 10, ms: 590, cause: "B"}, {bound: 10, ms: 600, cause: "B"}},
			"02 wins: with no bound, A. 03 and 04 tie: B."},
		{"default", 100, []outcome{{bound: 1, ms: 5100}, {ms: 235, cause: "A"}, {bound: 100, ms: 236, cause: "A"}},
			"02 and 03 tie: A."},
		{"wide", 10, []outcome{{ms: 500, sockets: 21, cause: "A"}, {bound: 10, ms: 965, cause: "B"}},
			"01 wins: A. 02 is next: B."},
		{"wide", 10, []outcome{{bound: 1, ms: 9200}, {ms: 90, lost: 259}, {bound: 10, ms: 965, cause: "A"}, {bound: 10, ms: 960, cause: "B"}},
			"02 loses pages: the server refuses requests past 40 at once. 03 and 04 tie."},
		{"wide", 100, []outcome{{bound: 1, ms: 9200}, {ms: 90, lost: 259}, {bound: 100, ms: 95, lost: 200}},
			"02 and 03 lose pages: the server refuses requests past 40 at once. 01 wins: no other did the whole job."},
		{"heavy", 10, []outcome{{bound: 10, ms: 100, cause: "A"}, {bound: 10, ms: 104, cause: "A"}},
			"All tie: A."},
		{"default", 10, []outcome{{bound: 10, ms: 50, lost: 1}, {err: "does not compile"}, {bound: 10, ms: 3000}},
			"01 loses 1 page. 03 wins: no other did the whole job."},
	} {
		assert.Equal(t, c.want, strings.Join(judged(t, c.site, c.workers, c.outcomes...).Why, " "))
	}
}

func TestSpeedUpIsOverTheSerialLesson(t *testing.T) {
	r := judged(t, "wide", 10, outcome{bound: 1, ms: 9000}, outcome{ms: 90, lost: 259}, outcome{bound: 10, ms: 1000})
	assert.Zero(t, r.Results[1].SpeedUp, "it lost pages")
	assert.InDelta(t, 9, r.Results[2].SpeedUp, 1e-9)
}

func TestAnyRaceHasAFairWinnerAndFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		outcomes := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) outcome {
			return outcome{
				bound: rapid.SampledFrom([]int{0, 1, 10}).Draw(t, "bound"),
				ms:    rapid.IntRange(1, 1_000_000).Draw(t, "ms"),
				lost:  rapid.SampledFrom([]int{0, 0, 7}).Draw(t, "lost"),
				err:   rapid.SampledFrom([]string{"", "", strings.Repeat("went wrong ", 20)}).Draw(t, "err"),
			}
		}), 1, 9).Draw(t, "outcomes")
		r := judged(t, rapid.SampledFrom([]string{"classic", "chain"}).Draw(t, "site"), 10, outcomes...)
		for _, winner := range r.Results {
			for _, other := range r.Results {
				if winner.Wins {
					require.True(t, winner.correct())
					require.True(t, !other.correct() || ties(winner.Time(), other.Time()))
				}
			}
		}

		var out strings.Builder
		spread := rapid.Bool().Draw(t, "spread")
		writeTable(&out, r, spread)
		writeMatrix(&out, []*race{r}, spread)
		writeSweep(&out, []*race{r}, spread)
		writeErrors(&out, []*race{r})
		for line := range strings.SplitSeq(out.String(), "\n") {
			require.LessOrEqual(t, utf8.RuneCountInString(line), cli.Width, line)
		}
	})
}

func TestSummarize(t *testing.T) {
	took := func(d time.Duration, lost int) (a attempt) {
		a.Elapsed, a.Lost = timeline.Millis(d), lost
		return a
	}
	var res result
	summarize := func(attempts ...attempt) {
		res = result{attempts: attempts}
		res.summarize()
	}
	summarize(took(130, 0), took(90, 0), took(100, 0))
	assert.EqualValues(t, 100, res.Elapsed)
	assert.InDelta(t, 0.2, res.Spread, 1e-9)

	summarize(took(130, 0), took(90, 3), took(100, 0))
	assert.Equal(t, 3, res.Lost, "a median must not hide lost pages")
	summarize(took(130, 0), attempt{Error: "hung"}, took(100, 0))
	assert.Equal(t, "hung", res.Error)
}

func TestOnlyWaitingCrawlsRunSideBySide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		running, company := map[int]bool{}, map[string]int{}
		var tasks []task
		for i, name := range []string{"heavy", "default", "heavy", "chain", "default", "heavy"} {
			s, err := newRaceSite(site.Named(name))
			require.NoError(t, err)
			note := func(isRunning bool) {
				mu.Lock()
				defer mu.Unlock()
				running[i] = true
				company[name] = max(company[name], len(running)-1)
				if !isRunning {
					delete(running, i)
				}
			}
			tasks = append(tasks, newTask(s, 10, func() {
				note(true)
				time.Sleep(time.Second)
				note(false)
			}))
		}
		var done atomic.Int64
		runTasks(t.Context(), tasks, &done)
		assert.EqualValues(t, 6, done.Load())
		assert.Equal(t, map[string]int{"heavy": 0, "default": 2, "chain": 2}, company)

		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		runTasks(ctx, tasks, &done)
		assert.EqualValues(t, 6, done.Load(), "nothing starts after Ctrl-C")
	})
}

func TestThePageSaysWhatTheTableSays(t *testing.T) {
	r := judged(t, "wide", 4, outcome{bound: 1, ms: 9000}, outcome{ms: 90, lost: 259}, outcome{bound: 4, ms: 3000}, outcome{err: "does not compile\nwhy"})
	card := r.forPage()
	assert.Equal(t, "300 pages, 4 workers", card.About)
	assert.Equal(t, r.Why, card.Verdict)
	var rows []string
	for _, row := range card.Rows {
		rows = append(rows, row.Result+" "+row.SpeedUp)
	}
	assert.Equal(t, []string{"9.00s 1.0x", "90ms! ", "3.00s* 3.0x", "does not compile "}, rows)
	assert.Contains(t, card.Rows[3].Error, "why")
}
