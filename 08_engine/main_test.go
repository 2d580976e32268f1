package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
)

func TestCrawl(t *testing.T) { lessontest.Check(t, crawl, lesson.Bounded) }

func TestDepth(t *testing.T) {
	chain := site.Graph("a chain with a redirect", [][]int{{1}, {2}, {3}, {4}, {}})
	plain := chain.Page
	chain.Page = func(n int) site.Page {
		page := plain(n)
		if n == 1 {
			page.Fault = site.Redirect
		}
		return page
	}
	defer func() { maxDepth = nil }()
	for limit, pages := range []int{1, 3, 4, 5} {
		maxDepth = &limit
		outcome, err := lessontest.Play(t, crawl, lessontest.Trial{Site: chain})
		require.NoError(t, err)
		assert.Len(t, outcome.Saves, pages, "-depth %d", limit)
	}
}

func BenchmarkCrawl(b *testing.B) { lessontest.Benchmark(b, crawl, lesson.Bounded) }
