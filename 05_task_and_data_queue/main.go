// Lesson 05 crawls with a master, fixed workers and two queues.
//
// The master alone touches the seen set and the backlog, so neither needs a
// lock. Workers know nothing of the crawl: a URL comes in, a page goes out.
// Each does one at a time, so their number is the bound, with no semaphore.
//
// Its flaws: one number sizes both the waiting and the computing, and while the
// master saves a page it hands out no work.
package main

import (
	"context"
	"sync"

	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

func main() { lesson.Main(crawl, lesson.Bounded) }

func crawl(ctx context.Context, job *lesson.Job) {
	tasks := make(chan string)   // to the workers; the master closes it
	pages := make(chan web.Page) // to the master; exactly one for each task

	var workers sync.WaitGroup
	for range job.Workers {
		workers.Go(func() {
			for url := range tasks {
				pages <- job.Visit(ctx, url)
			}
		})
	}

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
