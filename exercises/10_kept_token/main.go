//go:build ignore

// Mend: on a healthy site this crawler is fine. On one where pages fail it gets
// slower and slower, and then it hangs. It has no dispatcher: the master takes a
// slot if one is free (TryAcquire), and gives it back when the page has come.
//
// Make a failure cost no more than its own request.
//
//	go run exercises/10_kept_token/main.go -site flaky -workers 3
//	go run ./exercises check 10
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

	seen := map[string]bool{job.Start: true}
	backlog := []string{job.Start}
	busy := 0 // tasks whose page has not come back

	for len(backlog) > 0 || busy > 0 {
		for len(backlog) > 0 && slots.TryAcquire(1) {
			url := backlog[0]
			backlog = backlog[1:]
			busy++
			go func() { pages <- job.Visit(ctx, url) }()
		}

		page := <-pages
		busy--
		job.Save(page)
		if ctx.Err() != nil {
			backlog = nil // start nothing more, but collect what is out
		}
		if page.Err != nil {
			continue // it has no links
		}
		for _, link := range page.Links {
			if !seen[link] {
				seen[link] = true
				backlog = append(backlog, link)
			}
		}
		slots.Release(1)
	}
}
