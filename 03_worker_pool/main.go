// Lesson 03 crawls with a goroutine for each URL, but only so many at once.
//
// A dispatcher waits for a slot of a semaphore before each go statement, and
// each goroutine gives its slot back as it ends. The other URLs wait in the
// master's backlog, as strings and not as goroutines.
//
// Its flaw: it still starts a new goroutine for each URL. Why not keep them?
package main

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

func main() { lesson.Main(crawl, lesson.Bounded) }

func crawl(ctx context.Context, job *lesson.Job) {
	tasks := make(chan string)   // to the workers; the master closes it
	pages := make(chan web.Page) // to the master; exactly one for each task

	slots := semaphore.NewWeighted(int64(job.Workers))
	var workers sync.WaitGroup
	workers.Go(func() { // the dispatcher: it waits for slots, so that the master need not
		for url := range tasks {
			if err := slots.Acquire(ctx, 1); err != nil {
				pages <- web.Page{URL: url, Err: lesson.ErrSkipped} // cancelled
				continue
			}
			workers.Go(func() {
				defer slots.Release(1)
				pages <- job.Visit(ctx, url)
			})
		}
	})

	seen := map[string]bool{job.Start: true} // every URL that ever joined the backlog
	backlog := []string{job.Start}
	busy := 0 // tasks whose page has not come back

	for len(backlog) > 0 || busy > 0 {
		// A nil channel is never ready: with no backlog, only receive.
		var offer chan<- string
		var next string
		if len(backlog) > 0 {
			offer, next = tasks, backlog[0]
		}

		select {
		case offer <- next:
			backlog = backlog[1:]
			busy++
		case page := <-pages:
			busy--
			job.Save(page)
			for _, link := range page.Links {
				if !seen[link] {
					seen[link] = true
					backlog = append(backlog, link)
				}
			}
		}

		if ctx.Err() != nil {
			backlog = nil // start nothing more, but collect what is out
		}
	}
	close(tasks)
	workers.Wait()
}
