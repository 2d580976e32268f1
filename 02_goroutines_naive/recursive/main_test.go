package main

import (
	"testing"

	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
)

func TestCrawl(t *testing.T) { lessontest.Check(t, crawl, lesson.Unbounded) }
