// Recursive is the concurrent crawler that most people write first: each page
// starts a goroutine for each of its new links.
package main

import (
	"context"
	"sync"

	"example.com/spiderlab/kit/lesson"
)

func main() { lesson.Main(crawl, lesson.Unbounded) }

func crawl(ctx context.Context, job *lesson.Job) {
	var wg sync.WaitGroup
	var mu sync.Mutex // guards seen
	seen := map[string]bool{job.Start: true}

	var visit func(url string)
	visit = func(url string) {
		defer wg.Done()
		page := job.Visit(ctx, url)
		mu.Lock()
		for _, link := range page.Links {
			if !seen[link] {
				seen[link] = true
				wg.Add(1)
				go visit(link)
			}
		}
		mu.Unlock()
		job.Save(page)
	}

	wg.Add(1)
	go visit(job.Start)
	wg.Wait()
}
