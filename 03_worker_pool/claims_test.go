//go:build slow

package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lessontest"
	"example.com/spiderlab/tools/claims"
)

func TestClaims(t *testing.T) {
	claims.Check(t, crawl, []claims.Claim{
		{Site: "default", Seconds: 0.6, Peak: 10},
		{Site: "chain", Seconds: 2},
		{Site: "wide", Seconds: 0.95},
		{Site: "longtail", Seconds: 1.2},
		{Site: "slowstore", Seconds: 4.9},
		{Site: "default", Workers: 20, Seconds: 0.36},
		{Site: "default", Workers: 100, Seconds: 0.23},
		{Site: "default", Workers: 1000, Seconds: 0.23},
		{Site: "wide", Workers: 40, Seconds: 0.28},
	})
}

// The chapter's site of five pages, with two slots.
func TestWorkedExample(t *testing.T) {
	const ms = time.Millisecond
	const a, b, c, d = 1, 2, 3, 4
	pages := []site.Page{
		0: {Latency: 10 * ms, Links: []int{a, b, c}},
		a: {Latency: 20 * ms},
		b: {Latency: 20 * ms},
		c: {Latency: 10 * ms, Links: []int{d}},
		d: {Latency: 40 * ms},
	}
	s := &site.Site{Name: "five pages", Pages: len(pages), Page: func(n int) site.Page { return pages[n] }}
	assert.Equal(t, 60*ms, s.Predict().Floor(2))
	assert.Equal(t, 110*ms, s.Predict().Ceiling(2))
	o, err := lessontest.Play(t, crawl, lessontest.Trial{Site: s, Workers: 2})
	require.NoError(t, err)
	assert.Equal(t, 80*ms, o.Elapsed)
}
