// Package broken proves that the suite can fail, by giving it broken crawlers.
// They need a folder of their own, as the suite tells a lesson's goroutines from
// its own by their folder.
package broken

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
	"example.com/spiderlab/kit/web"
)

type bug string

const (
	none            bug = ""
	noSeenSet       bug = "no seen set"
	marksLate       bug = "marks a URL after its fetch"
	dropsLinks      bug = "drops links past a fixed buffer"
	dropsFailures   bug = "does not save a failed page"
	silentFailure   bug = "a failed fetch never reports"
	savesTwice      bug = "saves twice"
	noBound         bug = "no bound"
	oneAtATime      bug = "one at a time"
	slotInside      bug = "takes its slot inside the goroutine"
	polls           bug = "polls"
	ignoresCancel   bug = "ignores cancellation"
	leaksOnCancel   bug = "returns on cancel without collecting"
	returnsEarly    bug = "does not wait"
	lockAcrossFetch bug = "holds a lock across a fetch"
)

// crawler is lesson 03 with one bug switched on.
func crawler(b bug) lesson.Crawl {
	return func(ctx context.Context, job *lesson.Job) {
		if b == ignoresCancel {
			ctx = context.WithoutCancel(ctx)
		}
		limit, slots := job.Workers, make(chan struct{}, job.Workers)
		switch b {
		case noBound, slotInside:
			limit = 1 << 30
		case oneAtATime:
			limit = 1
		}
		pages := make(chan web.Page)
		var mu sync.Mutex
		visit := func(url string) {
			switch b {
			case slotInside:
				slots <- struct{}{}
				defer func() { <-slots }()
			case lockAcrossFetch:
				mu.Lock()
				defer mu.Unlock()
			}
			if page := job.Visit(ctx, url); page.Err == nil || b != silentFailure {
				pages <- page
			}
		}

		seen, backlog, busy := map[string]bool{job.Start: true}, []string{job.Start}, 0
		for len(backlog) > 0 || busy > 0 {
			for ; len(backlog) > 0 && busy < limit; busy++ {
				go visit(backlog[0])
				backlog = backlog[1:]
			}
			switch {
			case b == returnsEarly, b == leaksOnCancel && ctx.Err() != nil:
				return
			case b == polls:
				time.Sleep(10 * time.Millisecond)
			}
			page := <-pages
			busy--
			seen[page.URL] = true
			if page.Err == nil || b != dropsFailures {
				job.Save(page)
			}
			if b == savesTwice {
				job.Save(page)
			}
			for _, link := range page.Links {
				if (!seen[link] || b == noSeenSet) && (b != dropsLinks || len(backlog) < 5000) {
					seen[link] = b != marksLate
					backlog = append(backlog, link)
				}
			}
		}
	}
}

func TestTheSuitePassesTheSoundCrawler(t *testing.T) {
	lessontest.Check(t, crawler(none), lesson.Bounded)
}

func TestTheSuiteNamesEachBug(t *testing.T) {
	for b, want := range map[bug]string{
		noSeenSet:       `/p/3 was fetched twice`,
		marksLate:       `/p/3 was fetched twice: at \d+ms \(linked from /p/[12]\) and at \d+ms \(linked from /p/[12]\)`,
		dropsLinks:      `/p/5001 \(linked from /\) was never fetched`,
		dropsFailures:   `failed, and has no record`,
		silentFailure:   `(?s)Deadlock.*broken_test.go:\d+: 1 goroutine is waiting to receive\s+page := <-pages`,
		savesTwice:      `/ was saved twice`,
		noBound:         `cannot take less than|and the bound is`,
		oneAtATime:      `where .* is possible|though there was room and work for 10`,
		slotInside:      `goroutines were alive at once, for 10 workers`,
		polls:           `where .* is possible`,
		ignoresCancel:   `was cancelled at .* but went on`,
		leaksOnCancel:   `(?s)Leak.*waiting to send\s+pages <- page`,
		returnsEarly:    `returned while its goroutines were still at work`,
		lockAcrossFetch: `(?s)cannot judge.*mu.Lock\(\)`,
	} {
		t.Run(string(b), func(t *testing.T) {
			err := lessontest.Diagnose(t, crawler(b), lesson.Bounded)
			require.Error(t, err)
			require.Regexp(t, want, err.Error())
		})
	}
}

func TestTheSuiteHoldsAModelToItsPromise(t *testing.T) {
	require.ErrorContains(t, lessontest.Diagnose(t, crawler(none), lesson.Serial), "cannot take less than")
	require.ErrorContains(t, lessontest.Diagnose(t, crawler(none), lesson.Unbounded), "is possible")
	require.NoError(t, lessontest.Diagnose(t, crawler(oneAtATime), lesson.Capped))
	require.Error(t, lessontest.Diagnose(t, crawler(noBound), lesson.Capped))
}

func TestTheSuiteBlamesALockThatNothingCanFree(t *testing.T) {
	require.ErrorContains(t, lessontest.Diagnose(t, func(context.Context, *lesson.Job) {
		var mu sync.Mutex
		for range 2 {
			mu.Lock()
		}
	}, lesson.Serial), "Deadlock")
}

func TestTheSuiteCatchesEndlessLoops(t *testing.T) {
	require.ErrorContains(t, lessontest.Diagnose(t, func(context.Context, *lesson.Job) {
		for {
			time.Sleep(time.Second)
		}
	}, lesson.Serial), "never ends")

	var released atomic.Bool
	defer released.Store(true)
	never := make(chan struct{})
	require.ErrorContains(t, lessontest.Diagnose(t, func(context.Context, *lesson.Job) {
		for !released.Load() {
			continue
		}
		<-never // a bubble that ended now would report to a test that is over
	}, lesson.Serial), "cannot judge")
}
