// First is lesson 02 with a semaphore, as most people would add it. It
// deadlocks as soon as there are more URLs than slots.
package main

import (
	"context"

	"golang.org/x/sync/semaphore"

	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

func main() { lesson.Main(crawl, lesson.Bounded) }

func crawl(ctx context.Context, job *lesson.Job) {
	pages := make(chan web.Page) // to the master; exactly one for each task
	slots := semaphore.NewWeighted(int64(job.Workers))

	seen := map[string]bool{job.Start: true} // every URL that ever joined the backlog
	backlog := []string{job.Start}
	busy := 0 // tasks whose page has not come back

	for len(backlog) > 0 || busy > 0 {
		for len(backlog) > 0 && slots.Acquire(ctx, 1) == nil {
			url := backlog[0]
			backlog = backlog[1:]
			busy++
			go func() {
				defer slots.Release(1)
				pages <- job.Visit(ctx, url)
			}()
		}
		if busy == 0 {
			return // cancelled, with nothing out
		}

		page := <-pages
		busy--
		job.Save(page)
		for _, link := range page.Links {
			if !seen[link] {
				seen[link] = true
				backlog = append(backlog, link)
			}
		}

		if ctx.Err() != nil {
			backlog = nil // start nothing more, but collect what is out
		}
	}
}
