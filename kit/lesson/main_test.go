package lesson

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson/internal/flags"
	"example.com/spiderlab/kit/timeline"
)

func TestACrawlThatGaveUpOnPagesCannotBeatTheFloor(t *testing.T) {
	builtin, err := site.New(site.Named("longtail"))
	require.NoError(t, err)
	p := &program{flags: &flags.Options{Site: builtin, Workers: 10}}
	floor := timeline.Millis(builtin.Predict().Floor(10))
	for elapsed, want := range map[timeline.Millis]timeline.Millis{floor / 2: 0, floor * 2: floor} {
		s := timeline.Summary{Pages: builtin.Pages, Failed: 3, Elapsed: elapsed}
		p.completeSummary(&s)
		assert.Equal(t, want, s.Floor)
	}
}
