// Package tracing marks a crawl's steps for go tool trace. Each page is a task
// and each step a region in it, so that the tool can follow a page from
// goroutine to goroutine.
package tracing

import (
	"context"
	"runtime/trace"
	"sync"
)

// Pages holds the tasks of the pages that are not yet saved. It is safe for
// concurrent use, and does nothing unless a trace is running.
type Pages struct {
	tasks sync.Map // from URL to task
}

type task struct {
	ctx context.Context
	*trace.Task
}

// StartStep starts a region in the task of url, and that task if it is new.
func (p *Pages) StartStep(step, url string) *trace.Region {
	if !trace.IsEnabled() {
		return trace.StartRegion(context.Background(), step)
	}
	page, ok := p.tasks.Load(url)
	if !ok {
		ctx, started := trace.NewTask(context.Background(), "page")
		trace.Log(ctx, "url", url)
		page = task{ctx, started}
		p.tasks.Store(url, page)
	}
	return trace.StartRegion(page.(task).ctx, step)
}

// End ends the task of url.
func (p *Pages) End(url string) {
	if !trace.IsEnabled() {
		return
	}
	if page, ok := p.tasks.LoadAndDelete(url); ok {
		page.(task).End()
	}
}
