// Package targets measures the course's speed targets, each as a metric beside
// the time. They take minutes, so they stand apart from the other benchmarks.
package targets

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/bench"
	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/tools/course"
)

const workers = 10

var bounded = []string{"03", "04", "05", "06"}

// BenchmarkIdeal compares a crawl that only waits with the same crawl on paper.
// The target is an x-ideal of 1.05 at most, with about as many conns as workers.
func BenchmarkIdeal(b *testing.B) {
	s := newSite(b, site.Options{Name: "default", Pages: 400, Latency: 50 * time.Millisecond, Seed: 1})
	each(b, find(b, bounded...), func(b *testing.B, lesson course.Lesson) {
		var t tally
		for b.Loop() {
			t.crawl(b, lesson, s)
		}
		t.report(b)
		b.ReportMetric(t.mean()/float64(s.Ideal(workers)), "x-ideal")
		b.ReportMetric(float64(t.conns), "conns")
	})
}

// BenchmarkLarge crawls 20,000 pages with no latency, where the plumbing sets the time.
func BenchmarkLarge(b *testing.B) {
	s := large(b, 20_000)
	each(b, find(b, bounded...), func(b *testing.B, lesson course.Lesson) {
		var t tally
		for b.Loop() {
			t.crawl(b, lesson, s)
		}
		t.report(b)
		b.ReportMetric(float64(s.Pages)*float64(time.Second)/t.mean(), "pages/s")
	})
}

// BenchmarkScale compares 200,000 pages with 20,000. The target is an x-time
// of 12 at most, in under 100 MB.
func BenchmarkScale(b *testing.B) {
	each(b, find(b, bounded...), func(b *testing.B, lesson course.Lesson) {
		var small, big tally
		for b.Loop() {
			small.crawl(b, lesson, large(b, 20_000))
			big.crawl(b, lesson, large(b, 200_000))
		}
		big.report(b)
		b.ReportMetric(big.mean()/small.mean(), "x-time")
		if small.memory > 0 {
			b.ReportMetric(float64(big.memory)/float64(small.memory), "x-memory")
		}
	})
}

// BenchmarkFurther compares lessons 07 to 09 with 05 on 20,000 pages. The target
// for 07 and 08 is an x-05 of 1.25 at most.
func BenchmarkFurther(b *testing.B) {
	s, lessons := large(b, 20_000), find(b, "05", "07", "08", "09")
	each(b, lessons[1:], func(b *testing.B, lesson course.Lesson) {
		var base, t tally
		for b.Loop() {
			base.crawl(b, lessons[0], s)
			t.crawl(b, lesson, s)
		}
		t.report(b)
		b.ReportMetric(t.mean()/base.mean(), "x-05")
	})
}

// A tally sums up the crawls of one benchmark.
type tally struct {
	crawls int
	total  time.Duration
	memory int64 // the most of any crawl
	conns  int   // likewise, as the server counted them
}

// crawl serves s from this process, so that the lesson's memory is its own.
func (t *tally) crawl(b *testing.B, lesson course.Lesson, s *site.Site) {
	server := site.NewServer(s)
	url, stop, err := server.Listen("127.0.0.1:0")
	require.NoError(b, err)
	defer stop()
	crawl, err := lesson.Crawl(b.Context(), proc.Command{
		Args:  []string{"-url", url, "-workers", strconv.Itoa(workers)},
		Env:   []string{fmt.Sprint("GOMAXPROCS=", runtime.GOMAXPROCS(0))},
		Limit: 5 * time.Minute,
	})
	require.NoError(b, err)
	seen := server.Stats()
	require.Equal(b, s.Pages, seen.Pages, "pages that the server was asked for")
	require.Equal(b, s.Pages, crawl.Pages-crawl.Failed, "pages saved")
	*t = tally{t.crawls + 1, t.total + crawl.Time(), max(t.memory, crawl.Usage.Memory), max(t.conns, seen.Connections)}
}

func (t *tally) mean() float64 { return float64(t.total) / float64(t.crawls) }

func (t *tally) report(b *testing.B) {
	b.ReportMetric(t.mean(), "ns/op")
	if t.memory > 0 {
		b.ReportMetric(float64(t.memory)/1e6, "peak-MB")
	}
}

func find(b *testing.B, numbers ...string) []course.Lesson {
	lessons, err := course.Find(b.Context(), b.TempDir(), func(name string) bool { return slices.Contains(numbers, name[:2]) })
	require.NoError(b, err)
	return lessons
}

func each(b *testing.B, lessons []course.Lesson, f func(*testing.B, course.Lesson)) {
	for _, lesson := range lessons {
		bench.Run(b, lesson.Name, func(b *testing.B) { f(b, lesson) })
	}
}

func large(b *testing.B, pages int) *site.Site {
	return newSite(b, site.Options{Name: "large", Pages: pages, Seed: 1})
}

func newSite(b *testing.B, o site.Options) *site.Site {
	s, err := site.New(o)
	require.NoError(b, err)
	return s
}
