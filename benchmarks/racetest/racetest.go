// Package racetest times the lessons for go test -bench, in the root of the
// course and in benchmarks.
package racetest

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/bench"
	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/tools/course"
)

// Benchmark has a sub-benchmark for each lesson on two sites: default, where
// waiting decides the time, and heavy, where the CPU does and -cpu shows.
//
// A lesson is a program and can't be imported, so each crawl is a process. The
// time reported is the one that the lesson measured around its crawl.
func Benchmark(b *testing.B) {
	lessons, err := course.Find(b.Context(), b.TempDir(), course.Core)
	require.NoError(b, err)
	for _, lesson := range lessons {
		for _, name := range []string{"default", "heavy"} {
			bench.Run(b, lesson.Name+"/site="+name, func(b *testing.B) {
				s, err := site.New(site.Named(name))
				require.NoError(b, err)
				var total time.Duration
				for b.Loop() {
					crawl, err := lesson.Crawl(b.Context(), proc.Command{
						Args:  course.Flags(site.Named(name), 10),
						Env:   []string{fmt.Sprint("GOMAXPROCS=", runtime.GOMAXPROCS(0))},
						Limit: 20 * time.Second,
					})
					require.NoError(b, err)
					require.Equal(b, s.Pages, crawl.Pages-crawl.Failed, "pages crawled")
					total += crawl.Time()
				}
				b.ReportMetric(float64(total)/float64(b.N), "ns/op")
			})
		}
	}
}
