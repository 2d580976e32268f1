package main

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/07_futures/requestqueue"
	"example.com/spiderlab/kit/web"
)

func TestTitlesComeInOrderAndTakeAsLongAsTheSlowest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fetch := func(_ context.Context, req web.Request) *web.Response { // the URL says how long it takes
			latency, err := time.ParseDuration(req.URL)
			time.Sleep(latency)
			return &web.Response{Body: []byte("<title>After " + req.URL), Err: err}
		}
		queue := requestqueue.New[string](t.Context(), requestqueue.Options{Fetch: fetch})
		var out strings.Builder
		start := time.Now()
		assert.True(t, printTitles(&out, queue, []string{"300ms", "100ms", "never", "200ms"}))
		assert.Equal(t, 300*time.Millisecond, time.Since(start))
		assert.Regexp(t, `^300ms: "After 300ms"\n100ms: "After 100ms"\nnever failed: .*\n200ms: "After 200ms"\n$`, out.String())
		require.NoError(t, queue.Wait())
	})
}
