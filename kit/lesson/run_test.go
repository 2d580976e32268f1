package lesson_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
	"example.com/spiderlab/kit/timeline/picture"
	"example.com/spiderlab/kit/web"
)

func TestPerHostBoundsAnUnboundedCrawlAndIsNamed(t *testing.T) {
	unbounded := func(ctx context.Context, job *lesson.Job) {
		var visits sync.WaitGroup
		for _, link := range job.Visit(ctx, job.Start).Links {
			visits.Go(func() { job.Save(job.Visit(ctx, link)) })
		}
		visits.Wait()
	}
	synctest.Test(t, func(t *testing.T) {
		server := site.NewServer(lessontest.Star(60))
		run, err := lesson.Run(t.Context(), unbounded, lesson.Config{
			Start: "http://h.test/", MaxPages: 100,
			Web:  web.Options{Transport: server, Polite: true, PerHost: 3, Timeout: 100 * time.Millisecond},
			Save: func(page web.Page) error { return page.Err },
		})
		require.NoError(t, err, "the wait for a turn must not count against the timeout")
		assert.Equal(t, site.Stats{Requests: 61, Pages: 61, PeakInFlight: 3}, server.Stats())

		var text strings.Builder
		require.NoError(t, picture.WriteText(&text, run, false))
		assert.Contains(t, text.String(), "-per-host allows 3 requests at once")
	})
}
