package lesson

import (
	"context"
	"fmt"
	"time"

	"example.com/spiderlab/kit/lesson/internal/watch"
	"example.com/spiderlab/kit/timeline"
)

// runWatched is like [Run], but shows progress, and leaves a crawl that has
// stalled behind.
func (p *program) runWatched(ctx context.Context, config Config) (*timeline.Run, error) {
	cpu := timeline.CPUTime()
	started, done := make(chan *Job), make(chan struct{})
	go func() {
		defer close(done)
		job := newJob(ctx, config)
		started <- job
		p.crawl(job.ctx, job)
	}()
	job, began := <-started, time.Now()

	peak, stall := watch.Crawl{
		Home: p.home, MaxStall: p.flags.MaxStall, Done: done, Warn: p.screen.Warn,
		Status: func() watch.Status { return p.status(job, time.Since(began)) },
	}.Wait()
	p.screen.Progress("")

	run, err := job.finish()
	run.Summary.CPU = timeline.CPUTime() - cpu
	run.Summary.PeakGoroutines = max(run.Summary.PeakGoroutines, peak)
	if stall != nil {
		for _, g := range stall.Goroutines {
			run.Waits = append(run.Waits, timeline.Wait{
				Goroutine: g.ID, Place: g.Place(), Doing: g.Doing(), Code: p.home.Source(g.File, g.Line),
			})
		}
		if err == nil {
			err, run.Summary.Stopped = stall, stall.Error()
		}
	}
	return run, err
}

// status updates the line of progress, and returns what the watcher needs.
func (p *program) status(job *Job, elapsed time.Duration) watch.Status {
	job.joining.Lock()
	defer job.joining.Unlock()
	fetched, known := job.recorder.Progress()
	saved := int(job.saved.Load())
	p.screen.Progress(fmt.Sprintf("%5.1fs  %d of %d known pages fetched, %d in flight, %d saved",
		elapsed.Seconds(), fetched, known, job.client.Stats().InFlight, saved))
	return watch.Status{
		Steps: int(job.steps.begun.Load()), Saved: saved,
		Busy:      job.steps.running.Load() > 0 || job.part != nil,
		Cancelled: job.ctx.Err() != nil,
	}
}
