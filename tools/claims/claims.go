// Package claims holds the lessons to the figures that the chapters and docs
// state. Its tests are behind the slow tag, because a student's own variant of
// a lesson is free to take another time.
package claims

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
)

// A Claim is what the text says of one crawl of a built-in site.
type Claim struct {
	Site    string
	Workers int     // 0 is 10
	Seconds float64 // to within 3%
	Peak    int     // requests at once; 0 if the text does not say
	Failed  int     // pages
}

// Check plays each claim in virtual time.
func Check(t *testing.T, crawl lesson.Crawl, claims []Claim) {
	for _, c := range claims {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			s, err := site.New(site.Named(c.Site))
			require.NoError(t, err)
			o, err := lessontest.Play(t, crawl, lessontest.Trial{Site: s, Workers: c.Workers})
			require.NoError(t, err)
			assert.InEpsilon(t, c.Seconds, o.Elapsed.Seconds(), 0.03, "it took %v", o.Elapsed)
			assert.Equal(t, s.Pages, o.Summary.Pages, "pages")
			assert.Equal(t, c.Failed, o.Summary.Failed, "failed pages")
			if c.Peak > 0 {
				assert.Equal(t, c.Peak, o.PeakInFlight, "requests at once")
			}
		})
	}
}
