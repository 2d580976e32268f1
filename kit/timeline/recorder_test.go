package timeline_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/internal/plan"
)

const ms = time.Millisecond

func TestRecorder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		after := func(d time.Duration) (start time.Time) {
			defer time.Sleep(d)
			return time.Now()
		}
		r := timeline.NewRecorder()
		r.Fetched("a", after(10*ms), 200, nil, nil)
		r.Parsed("a", after(2*ms), []string{"a", "b", "c"})
		var worker sync.WaitGroup
		worker.Go(func() {
			r.Fetched("b", after(20*ms), 200, nil, nil)
			r.Parsed("b", after(ms), []string{"c", "d"})
		})
		worker.Wait()
		r.Saved("b", after(3*ms))
		r.Fetched("c", time.Time{}, 0, errors.New("no such host"), nil)
		r.Saved("never fetched", time.Now())

		fetched, known := r.Progress()
		assert.Equal(t, []int{3, 4}, []int{fetched, known})
		run := r.Stop()
		r.Saved("a", time.Now())

		require.Len(t, run.Pages, 3)
		me, other := run.Master, run.Pages[1].Steps[timeline.Fetch].Goroutine
		assert.NotEqual(t, me, other)
		assert.Equal(t, []*timeline.Page{
			{URL: "a", Parent: -1, Status: 200, Steps: [3]timeline.Span{span(0, 10*ms, me), span(10*ms, 12*ms, me)}},
			{URL: "b", Status: 200, Steps: [3]timeline.Span{span(12*ms, 32*ms, other), span(32*ms, 33*ms, other), span(33*ms, 36*ms, me)}},
			{URL: "c", Failed: true, Steps: [3]timeline.Span{span(36*ms, 36*ms, me)}},
		}, run.Pages)
		assert.Equal(t, []int32{1}, run.Unfetched)
		assert.Equal(t, []string{"d"}, run.UnfetchedURLs)
		assert.Equal(t, map[int32]string{2: "no such host"}, run.Errors)
		assert.Equal(t, timeline.Millis(36*ms), run.Summary.Elapsed)
	})
}

func TestRecorderKeepsRepeatsRetriesAndBarredURLsApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start := timeline.NewRecorder(), time.Now()
		time.Sleep(10 * ms)
		r.Fetched("a", start, 200, nil, [][2]time.Time{{start.Add(2 * ms), start.Add(7 * ms)}})
		r.Fetched("a", start, 200, nil, nil)
		for range 2 {
			r.Parsed("a", time.Now(), []string{"barred", "forgotten"})
			r.Saved("a", time.Now())
		}
		r.Barred("barred")

		run := r.Stop()
		assert.Equal(t, []bool{false, true}, []bool{run.Pages[0].Repeat, run.Pages[1].Repeat})
		assert.Equal(t, run.Pages[0].Steps, run.Pages[1].Steps, "each fetch has its parse and its save")
		assert.Equal(t, 1, run.Summary.Duplicates)
		assert.Equal(t, map[int32][]timeline.Span{0: {span(2*ms, 7*ms, run.Master)}}, run.Pauses)
		assert.Equal(t, []string{"forgotten"}, run.UnfetchedURLs)
	})
}

func TestParentIsTheFirstPageToLink(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	r := timeline.NewRecorder()
	urls, want := []string{"start"}, map[string]int32{"start": -1}
	for n := range int32(500) {
		links := make([]string, 1+random.IntN(100))
		for i := range links {
			links[i] = strconv.Itoa(random.IntN(5000))
			if _, seen := want[links[i]]; !seen {
				urls, want[links[i]] = append(urls, links[i]), n
			}
		}
		r.Fetched(urls[n], time.Now(), 200, nil, nil)
		r.Parsed(urls[n], time.Now(), links)
	}
	_, known := r.Progress()
	assert.Equal(t, len(urls), known)

	var parents []int32
	run := r.Stop()
	for _, page := range run.Pages {
		parents = append(parents, page.Parent)
	}
	for i, parent := range append(parents, run.Unfetched...) {
		require.Equal(t, want[urls[i]], parent, urls[i])
	}
	assert.Len(t, run.Unfetched, len(urls)-500)
}

func TestCPUTimeAdvances(t *testing.T) {
	before := timeline.CPUTime()
	// Some systems count in ticks of many milliseconds, so work until one has passed.
	for start := time.Now(); timeline.CPUTime() == before; {
		require.Less(t, time.Since(start), time.Minute)
	}
}

func TestRunSurvivesJSON(t *testing.T) {
	run := plan.Plan{Model: plan.Pipeline, Pages: 5}.Run()
	run.Unfetched = []int32{2}
	data, err := json.Marshal(run)
	require.NoError(t, err)
	var back timeline.Run
	require.NoError(t, json.Unmarshal(data, &back))
	assert.Equal(t, run, &back)
}

func span(start, end time.Duration, goroutine int64) timeline.Span {
	return timeline.Span{Start: start, End: end, Goroutine: goroutine}
}
