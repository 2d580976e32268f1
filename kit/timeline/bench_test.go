package timeline_test

import (
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/internal/plan"
	"example.com/spiderlab/kit/web"
)

// BenchmarkRecord sets the cost of recording 20,000 pages against that of
// crawling them, on a site with no latency for it to hide behind.
//
// The difference between a crawl with a recorder and one without would drown in
// noise, and a recorder on its own runs from a warm cache. So the crawl tells a
// second recorder of every step as it goes, and those calls are timed.
func BenchmarkRecord(b *testing.B) {
	s, err := site.New(site.Named("large"))
	require.NoError(b, err)
	url, stop, err := site.NewServer(s).Listen("127.0.0.1:0")
	require.NoError(b, err)
	defer stop()
	config := lesson.Config{
		Start: url, Workers: 64, MaxPages: math.MaxInt, Web: web.Options{Conns: 64},
		Save: func(web.Page) error { return nil },
	}

	var recording, crawling atomic.Int64
	for b.Loop() {
		r, before := timeline.NewRecorder(), timeline.CPUTime()
		_, err := lesson.Run(b.Context(), crawlByLevels(func(page web.Page) {
			start := time.Now()
			r.Fetched(page.URL, start, page.Status, nil, nil)
			r.Parsed(page.URL, time.Now(), page.Links)
			r.Saved(page.URL, time.Now())
			recording.Add(int64(min(time.Since(start), 50*time.Microsecond))) // longer is a wait for a core
		}), config)
		require.NoError(b, err)
		require.Len(b, r.Stop().Pages, 20_000)
		crawling.Add(int64(timeline.CPUTime() - before))
	}
	b.ReportMetric(100*float64(recording.Load())/float64(crawling.Load()-recording.Load()), "%-of-crawl-CPU")
}

// BenchmarkRecordMemory leaves out the URLs, which a lesson's seen set keeps anyway.
func BenchmarkRecordMemory(b *testing.B) {
	pages := plan.Plan{Model: plan.Serial, Pages: 20_000}.Run().Pages
	for b.Loop() {
		before := liveBytes()
		r := timeline.NewRecorder()
		for _, page := range pages {
			r.Fetched(page.URL, time.Now(), 200, nil, nil)
		}
		b.ReportMetric((liveBytes()-before)/20_000, "B/page-recording")
		run := r.Stop()
		b.ReportMetric((liveBytes()-before)/20_000, "B/page-after")
		runtime.KeepAlive(run)
	}
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // a sync.Pool lasts for two
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// crawlByLevels visits all the pages that are one link further, again and again.
func crawlByLevels(visited func(web.Page)) lesson.Crawl {
	return func(ctx context.Context, job *lesson.Job) {
		seen := map[string]bool{job.Start: true}
		for level := []string{job.Start}; len(level) > 0; {
			pages := make([]web.Page, len(level))
			var workers sync.WaitGroup
			for first := range job.Workers {
				workers.Go(func() {
					for i := first; i < len(level); i += job.Workers {
						pages[i] = job.Visit(ctx, level[i])
						visited(pages[i])
					}
				})
			}
			workers.Wait()
			level = nil
			for _, page := range pages {
				job.Save(page)
				for _, link := range page.Links {
					if !seen[link] {
						seen[link] = true
						level = append(level, link)
					}
				}
			}
		}
	}
}

// BenchmarkTinyRun is the recorder's part in each schedule that the explorer tries.
func BenchmarkTinyRun(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		r := timeline.NewRecorder()
		for _, url := range []string{"a", "b", "c"} {
			r.Fetched(url, time.Now(), 200, nil, nil)
			r.Parsed(url, time.Now(), []string{"b", "c"})
			r.Saved(url, time.Now())
		}
		r.Stop()
	}
}
