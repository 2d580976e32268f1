// Lesson 07 crawls with a request queue and callbacks.
//
// The goroutines, the backlog and the counting have moved into a library:
// requestqueue/queue.go is this lesson's model. Callbacks run one at a time and
// they alone touch the seen set, so it needs no lock.
//
// Its flaw: the flow is scattered over callbacks. No loop shows what comes next.
package main

import (
	"context"
	"errors"

	"example.com/spiderlab/07_futures/requestqueue"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

func main() { lesson.Main(crawl, lesson.Bounded) }

func crawl(ctx context.Context, job *lesson.Job) {
	queue := requestqueue.New[web.Page](ctx, requestqueue.Options{
		Workers: job.Workers,
		Fetch:   func(ctx context.Context, req web.Request) *web.Response { return job.Fetch(ctx, req.URL) },
		Discard: true, // the callback saves each page, so keep no results
	})
	defer queue.Cancel()

	seen := map[string]bool{job.Start: true} // every URL that ever joined the queue

	var visit func(url string)
	callback := func(result requestqueue.Result[web.Page]) {
		if errors.Is(result.Err, requestqueue.ErrCanceled) {
			return // cut off, which is not the page's failure
		}
		page := result.Value
		if result.Err != nil {
			page = web.Page{URL: result.URL, Status: result.Status, Err: result.Err}
		}
		for _, link := range page.Links {
			if !seen[link] {
				seen[link] = true
				visit(link)
			}
		}
		job.Save(page)
	}
	visit = func(url string) {
		queue.Add(requestqueue.Request[web.Page]{
			URL:      url,
			Parse:    func(resp *web.Response) (web.Page, error) { return job.Parse(resp), nil },
			Callback: callback,
		})
	}

	visit(job.Start)
	if err := queue.Wait(); err != nil {
		job.Fail(err)
	}
}
