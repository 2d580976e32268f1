// Package lesson is everything that a lesson's main.go leaves out. A lesson
// writes a [Crawl], which takes the steps of a [Job], and hands it to [Main].
//
// Start with job.go. Flags, output and the watch for deadlocks are in the
// packages below internal.
package lesson

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/spiderlab/internal/pause"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/web"
)

// A Crawl visits and saves every page that job.Start leads to, exactly once.
// It returns when that is done, or soon after ctx is cancelled, and leaves no
// goroutine behind.
type Crawl func(ctx context.Context, job *Job)

// A Job holds the steps of a crawl. Which goroutine takes each step, and when,
// is up to the lesson: a Job is safe for concurrent use. Once the crawl is
// cancelled, every step returns at once.
type Job struct {
	Start   string // the first URL
	Workers int    // how many requests to make at once
	Parsers int    // how many pages are worth parsing at once: one for each core
	Savers  int    // how many saves the store takes at once

	config    Config
	client    *web.Client
	recorder  *timeline.Recorder
	ctx       context.Context // the crawl's, for the steps that take none
	cancel    context.CancelCauseFunc
	saveSlots chan struct{}            // one for each save that a slow store is working on
	startURLs atomic.Pointer[[]string] // Start, and the URLs that it redirected to

	joining sync.Mutex // keeps the watcher from reading client and part while Join sets them
	part    *Part      // nil unless the lesson has called Join

	steps                 steps
	requested             atomic.Int64 // pages besides Start, counted against MaxPages
	saved, failed, barred atomic.Int64 // pages
}

// ErrSkipped is the error of a URL that the crawl passed over, because it was
// cancelled or had reached -max-pages, or because robots.txt said so. Such a
// page has no links and gets no record, so a lesson can treat it like any other.
var ErrSkipped = errors.New("skipped")

// Visit fetches and parses a page. If that fails, the error is in the page.
func (j *Job) Visit(ctx context.Context, url string) web.Page {
	return j.Parse(j.Fetch(ctx, url))
}

// Fetch downloads a page: the step that waits for the network.
func (j *Job) Fetch(ctx context.Context, url string) *web.Response {
	defer j.steps.end(j.steps.begin(timeline.Fetch, url)) // begin runs now, and end on return
	skipped := &web.Response{URL: url, Err: ErrSkipped}
	var resp *web.Response
	switch {
	case ctx.Err() != nil:
		return skipped
	case url == j.Start:
		resp = j.fetchStart(ctx)
	case errors.Is(j.client.Allowed(ctx, url), web.ErrBarred): // asked first, so that it is not counted as a page
		j.barred.Add(1)
		j.recorder.Barred(url)
		return skipped
	case j.requested.Add(1) > int64(j.config.MaxPages)-1: // the start page has taken one
		return skipped
	default:
		resp = j.client.Get(ctx, url) // the usual case
	}
	if errors.Is(resp.Err, web.ErrRetryLater) {
		j.Fail(resp.Err) // every other page would fail too
	}
	if resp.Err != nil && (ctx.Err() != nil || j.ctx.Err() != nil) {
		return skipped // cut off, which is not the page's failure
	}
	j.recorder.Fetched(resp.URL, resp.Sent, resp.Status, resp.Err, resp.Pauses)
	return resp
}

// fetchStart follows redirects to any site, since where they end decides what
// the site is. Without its start page there is no crawl.
func (j *Job) fetchStart(ctx context.Context) *web.Response {
	resp, urls := j.client.Follow(ctx, web.Request{URL: j.Start})
	j.startURLs.Store(&urls)
	if resp.Err != nil && ctx.Err() == nil {
		j.failed.Add(1)
		j.Fail(fmt.Errorf("the start page failed: %s: %w", resp.URL, resp.Err))
	}
	return resp
}

// Parse reads a page's title and links: the step that needs the CPU. It releases
// resp's body, which must not be used afterwards.
func (j *Job) Parse(resp *web.Response) web.Page {
	defer j.steps.end(j.steps.begin(timeline.Parse, resp.URL))
	defer resp.Release()
	if j.ctx.Err() != nil {
		return web.Page{URL: resp.URL, Err: ErrSkipped}
	}
	start := time.Now()
	page := web.Parse(resp)
	// If the start page redirected, the lesson's seen set has only the first of its
	// URLs. Drop links to the others, or that page would be fetched twice.
	if urls := j.startURLs.Load(); urls != nil && len(*urls) > 1 {
		page.Links = slices.DeleteFunc(page.Links, func(link string) bool { return slices.Contains(*urls, link) })
	}
	j.recorder.Parsed(page.URL, start, page.Links)
	return page
}

// Save writes a page's record: the step that waits for the store. If that
// fails, it cancels the crawl.
func (j *Job) Save(page web.Page) {
	defer j.steps.trace.End(page.URL)
	defer j.steps.end(j.steps.begin(timeline.Save, page.URL))
	if errors.Is(page.Err, ErrSkipped) {
		return
	}
	start := time.Now()
	if slow := j.config.Store.Time; slow > 0 { // some built-in sites come with a slow database
		j.saveSlots <- struct{}{}
		pause.For(j.ctx, slow)
		<-j.saveSlots
	}
	if err := j.config.Save(page); err != nil {
		j.Fail(err)
		return
	}
	j.saved.Add(1)
	if page.Err != nil {
		j.failed.Add(1)
	}
	j.recorder.Saved(page.URL, start)
}

// Fail cancels the crawl. The program reports the first such error and ends
// with exit status 1.
func (j *Job) Fail(err error) { j.cancel(err) }
