// Lesson 08 crawls with a framework in the shape of Scrapy.
//
// The model is in engine/engine.go: one loop routes requests, responses and
// items between a scheduler, a downloader, a spider and a pipeline. This file
// only says what each of them does for this job.
//
// Its flaw: it is one process, and a crash loses the crawl.
package main

import (
	"context"
	"errors"
	"flag"
	"strconv"

	"example.com/spiderlab/08_engine/engine"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

var maxDepth *int // nil is no limit

func main() {
	flag.Func("depth", "go at most `N` links from the start page, by the shortest path", func(s string) error {
		n, err := strconv.Atoi(s)
		if err != nil || n < 0 {
			return errors.New("want a whole number from 0 up")
		}
		maxDepth = &n
		return nil
	})
	lesson.Main(crawl, lesson.Bounded)
}

func crawl(ctx context.Context, job *lesson.Job) {
	download := func(ctx context.Context, req engine.Request) engine.Outcome {
		return engine.Outcome{Response: job.Fetch(ctx, req.URL)}
	}

	var parse engine.Callback[web.Page]
	parse = func(p *engine.Page[web.Page]) error {
		page := job.Parse(p.Response)
		p.Yield(page)
		redirect := p.IsRedirect() // then its one link is the same page, moved
		for _, link := range page.Links {
			p.Send(engine.Request{URL: link, SameDepth: redirect}, parse)
		}
		return nil
	}

	save := func(page web.Page) (web.Page, error) {
		job.Save(page)
		return page, nil
	}

	spider := engine.Spider[web.Page]{
		Start:    engine.Get(job.Start),
		Download: download,
		Parse:    parse,
		MaxDepth: maxDepth,
		Stages:   []engine.Stage[web.Page]{save},

		Workers: job.Workers,
		Parsers: job.Parsers,
		Savers:  job.Savers,

		PerHost:     job.Workers, // job.Fetch keeps to -per-host itself
		SeeFailures: true,        // a failed page gets a record too
	}
	if _, err := spider.Run(ctx); err != nil {
		job.Fail(err)
	}
}
