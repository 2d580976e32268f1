// Package engine is a crawling framework in the shape of Scrapy. Describe a
// crawl in a [Spider], and run it. docs/engine.md is the reference.
//
// This file is the model. One loop routes everything between four components,
// which know nothing of one another:
//
//	                 scheduler
//	                    ↕ requests
//	downloader  ⇄     engine     ⇄  spider
//	      responses     ↓ items     requests and items
//	                 pipeline
package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"example.com/spiderlab/internal/guard"
)

// An engine is one run of a spider. Only the loop touches its scheduler and
// its result, so they need no lock.
type engine[Item any] struct {
	Spider[Item] // with its defaults filled in
	sites        sites
	scheduler    *scheduler[Item]
	toStores     chan<- Item
	stored       atomic.Int64 // by the stores' goroutine
	began        time.Time
	ticks        <-chan time.Time // for Progress; nil, and so never ready, without it
	result       Result
	missed       int       // pages that another run may get; see checkSize
	taskLists    sync.Pool // see Page.recycle
}

// userCode runs the spider's own functions, and turns their panics into errors.
const userCode guard.Library = "example.com/spiderlab/08_engine/engine"

// run crawls until every component is idle. Once ctx is cancelled it starts no
// download, but sees each page that has arrived through to the end.
func (e *engine[Item]) run(ctx context.Context) {
	// A page is in one place at a time, and at most room pages are under way.
	// So no send on these channels blocks, and their cycle cannot deadlock.
	room := e.Workers + e.Backlog
	var components sync.WaitGroup
	fetch := func(t *task[Item], out chan<- download[Item]) { e.download(ctx, t, out) }
	toDownloader, downloaded := start(&components, e.Workers, room, fetch)
	toSpider, parsed := start(&components, e.Parsers, room, e.parse)
	toPipeline, processed := start(&components, e.Savers, room, e.process)

	downloading := 0 // requests that the downloader has
	behind := 0      // pages that the spider or the pipeline has
	cancelled := ctx.Done()
	for {
		// Back-pressure: download only while the spider and the pipeline keep up.
		for ctx.Err() == nil && behind < e.Backlog {
			t, ok := e.scheduler.next() // within the limits, overall and for its host
			if !ok {
				break
			}
			downloading++
			toDownloader <- t
		}
		if downloading == 0 && behind == 0 && (e.scheduler.idle() || ctx.Err() != nil) {
			break
		}

		select {
		case d := <-downloaded:
			downloading--
			e.scheduler.finish(d)
			e.countDownload(d)
			if d.wanted {
				behind++
				toSpider <- d
			}
		case page := <-parsed:
			e.countPage(page)
			e.scheduler.follow(page.task, page.tasks)
			page.recycle()
			if len(page.items) > 0 {
				toPipeline <- page
			} else {
				behind--
			}
		case page := <-processed:
			behind--
			e.countItems(page)
		case <-e.scheduler.alarm():
			e.scheduler.wake()
		case <-e.ticks:
			e.Progress(e.snapshot())
		case <-cancelled:
			cancelled = nil // a closed channel is always ready: receive from it only once
		}
	}
	close(toDownloader)
	close(toSpider)
	close(toPipeline)
	components.Wait()
}

// start runs a component on n goroutines, until its input is closed. The loop
// counts on work to send exactly one value, however the user's code ends.
func start[In, Out any](wg *sync.WaitGroup, n, room int, work func(In, chan<- Out)) (chan<- In, <-chan Out) {
	in, out := make(chan In, room), make(chan Out, room)
	for range n {
		guard.Restart(wg.Go, func() {
			for v := range in {
				work(v, out)
			}
		})
	}
	return in, out
}
