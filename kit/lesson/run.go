package lesson

import (
	"context"
	"runtime"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/web"
)

// A Model is what a lesson promises about its concurrency.
type Model int

const (
	Bounded   Model = iota // job.Workers requests at once, whenever there is work for them
	Serial                 // one request at a time
	Unbounded              // every known URL at once
	Capped                 // at most job.Workers at once, with no promise of speed
)

// Bound returns the most requests that m makes at once, given -workers.
func (m Model) Bound(workers int) int {
	return [...]int{Bounded: workers, Capped: workers, Serial: 1, Unbounded: site.Unlimited}[m]
}

// A Config describes one crawl. [Main] fills it in from the flags.
type Config struct {
	Start    string
	Workers  int
	MaxPages int
	Web      web.Options
	Store    site.Store
	Save     func(web.Page) error // called concurrently

	siteFlags   string               // see [Part]
	saveQuietly func(web.Page) error // Save without the line of -v; nil means Save
}

// Run crawls without flags or output, for tests. The error says why the crawl
// was cancelled, if it was.
func Run(ctx context.Context, crawl Crawl, config Config) (*timeline.Run, error) {
	job := newJob(ctx, config)
	crawl(job.ctx, job)
	return job.finish()
}

// newJob starts the clock. The timeline calls its caller the master.
func newJob(ctx context.Context, config Config) *Job {
	ctx, cancel := context.WithCancelCause(ctx)
	savers := max(config.Store.Capacity, 1)
	return &Job{
		Start: config.Start, Workers: config.Workers, Parsers: runtime.GOMAXPROCS(0), Savers: savers,

		config:    config,
		client:    web.NewClient(config.Web),
		recorder:  timeline.NewRecorder(),
		ctx:       ctx,
		cancel:    cancel,
		saveSlots: make(chan struct{}, savers),
	}
}

// finish ends the job, and returns what happened.
func (j *Job) finish() (*timeline.Run, error) {
	defer j.cancel(nil)
	defer j.client.Close()
	run, stats := j.recorder.Stop(), j.client.Stats()
	s := &run.Summary
	s.Pages, s.Failed, s.Barred = int(j.saved.Load()), int(j.failed.Load()), int(j.barred.Load())
	s.Retries, s.Latency = stats.Retries, timeline.Millis(stats.Wait)
	s.PeakInFlight, s.PeakGoroutines = stats.PeakInFlight, int(j.steps.peak.Load())
	s.Savers = j.config.Store.Capacity
	if stats.PeakInFlight == stats.SocketLimit {
		s.SocketLimit = stats.SocketLimit
	}
	if stats.Held > 0 {
		s.Held, s.PerHost, s.CrawlDelay = timeline.Millis(stats.Held), j.config.Web.PerHost, timeline.Millis(stats.CrawlDelay)
	}
	limited := j.requested.Load() >= int64(j.config.MaxPages)
	if part := j.part; part != nil {
		s.Elsewhere, s.FailedElsewhere = part.imported, part.importedFailed
		s.Barred += part.Barred
		limited = part.Limited
	}
	err := context.Cause(j.ctx)
	if err != nil {
		s.Stopped = err.Error()
	} else if limited {
		s.Stopped = "reached -max-pages"
	}
	return run, err
}
