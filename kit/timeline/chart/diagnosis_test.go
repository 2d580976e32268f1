package chart

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/internal/plan"
)

const ms = time.Millisecond

func TestCause(t *testing.T) {
	for want, p := range map[string]plan.Plan{
		"one request waits at a time":                {Model: plan.Serial},
		"10 workers share the waiting":               {Model: plan.Pipeline},
		"only the slowest chain of links takes time": {Model: plan.Pool, Links: 1},
		"pages are saved one at a time":              {Model: plan.Pool, Save: 50 * ms, Savers: 10},
		"a worker that is saving is not fetching":    {Model: plan.Shared, Save: 50 * ms, Savers: 10},
		"fetching goes on while pages are saved":     {Model: plan.Pipeline, Save: 50 * ms, Savers: 10},
		"the store takes only 2 saves at once":       {Model: plan.Pipeline, Save: 100 * ms, Savers: 2},
	} {
		assert.Equal(t, want, New(p.Run()).Diagnose().Cause)
	}
}

func TestDiagnose(t *testing.T) {
	type run = timeline.Run
	failEvery := func(n int, status int16) func(*run) {
		return func(r *run) {
			for i := n - 1; i < len(r.Pages); i += n {
				r.Pages[i].Status, r.Pages[i].Failed = status, true
			}
		}
	}
	seconds := timeline.Millis(time.Second)
	for _, c := range []struct {
		name   string
		plan   plan.Plan
		change func(*run)
		want   string
	}{
		{"serial", plan.Plan{Model: plan.Serial}, nil, "doing one thing at a time: it spent 100% of the time waiting"},
		{"workers", plan.Plan{Model: plan.Pool}, nil, "the workers: all 10 spent 91% of the time waiting for the server."},
		{"fetchers", plan.Plan{Model: plan.Pipeline}, nil, "the fetchers: all 10"},
		{"workers that save", plan.Plan{Model: plan.Shared, Save: 50 * ms, Savers: 10}, nil, "for the server, and 48% saving."},
		{"workers left unused", plan.Plan{Model: plan.Pool, Workers: 3}, func(r *run) { r.Summary.Workers = 10 }, "having only 3 requests at once"},
		{"chain", plan.Plan{Model: plan.Pool, Links: 1}, nil, "the critical path: a chain of 100 pages, each found on the one before, took 5.01s"},
		{"serial chain", plan.Plan{Model: plan.Serial, Links: 1}, nil, "the critical path"},
		{"one page", plan.Plan{Model: plan.Pool, Pages: 1}, nil, "the start page alone"},
		{"unbounded", plan.Plan{Model: plan.PerPage, Workers: 100}, func(r *run) { r.Summary.Workers = 0 }, "a chain of 3 pages"},

		{"master saves", plan.Plan{Model: plan.Pool, Save: 50 * ms, Savers: 10}, nil, "the master's saves: it spent 99% of the time saving, one page at a time, though the store takes 10"},
		{"one saver", plan.Plan{Model: plan.Pipeline, Save: 50 * ms}, func(r *run) { r.Summary.Savers = 10 }, "having only one saver: it spent 99%"},
		{"store", plan.Plan{Model: plan.Pipeline, Save: 100 * ms, Savers: 2}, nil, "the store: it takes 2 saves at once, and was 98% full"},
		{"two stages", plan.Plan{Model: plan.Pipeline, Save: 50 * ms, Savers: 10}, nil, "busy) and the store ("},
		{"slow output, with the CPU a little busy", plan.Plan{Model: plan.Pool, Save: 50 * ms}, func(r *run) {
			r.Summary.CPU = 3 * seconds
			r.Summary.Elapsed *= 2
		}, "the master's saves"},

		{"CPU", plan.Plan{Model: plan.Pool}, func(r *run) { r.Summary.CPU = r.Summary.Elapsed * 9 / 5 }, "kept 2 cores 90% busy"},
		{"one core", plan.Plan{Model: plan.Serial}, func(r *run) { r.Summary.CPU = r.Summary.Elapsed }, "the CPU, 1 page at a time"},
		{"scarce CPU", plan.Plan{Model: plan.Pool}, func(r *run) {
			r.Summary.CPU, r.Summary.Pages, r.Summary.SitePages = r.Summary.Elapsed, len(r.Pages), len(r.Pages)
		}, "got only 50% of 2 cores"},
		{"some CPU, below the floor", plan.Plan{Model: plan.Pool}, func(r *run) {
			r.Summary.CPU, r.Summary.Floor = r.Summary.Elapsed, seconds/2
			r.Summary.Pages, r.Summary.SitePages = len(r.Pages), len(r.Pages)
		}, "the workers"},
		{"some CPU, on a real site", plan.Plan{Model: plan.Pool}, func(r *run) {
			r.Summary.CPU, r.Summary.Site = r.Summary.Elapsed, "http://paper.test/"
		}, "the workers"},

		{"refusals", plan.Plan{Model: plan.Pool}, failEvery(2, 503), "the server: it refused 50 of 100 pages"},
		{"errors", plan.Plan{Model: plan.Pool}, failEvery(1, 500), "the server's failures: 100 broken pages cost"},
		{"dead links", plan.Plan{Model: plan.Pool}, failEvery(1, 404), "the workers"},
		{"retries", plan.Plan{Model: plan.Pool}, func(r *run) {
			r.Summary.Retries, r.Summary.Latency = 12, 3*seconds
		}, "the server's failures: 12 retries cost at least 2s of the 5s"},

		{"Crawl-delay", plan.Plan{Model: plan.Serial}, func(r *run) {
			r.Summary.Elapsed, r.Summary.Held, r.Summary.CrawlDelay = 100*seconds, 95*seconds, seconds
		}, "politeness: the Crawl-delay in robots.txt allows one request every 1s"},
		{"a Crawl-delay too short to matter", plan.Plan{Model: plan.Pool}, func(r *run) {
			r.Summary.Held, r.Summary.CrawlDelay = seconds/10, seconds/1000
		}, "the workers"},
		{"-per-host", plan.Plan{Model: plan.Pool, Workers: 8}, func(r *run) {
			r.Summary.Workers, r.Summary.PerHost, r.Summary.Held = 10, 8, seconds
		}, "politeness: -per-host allows 8 requests at once"},
		{"a -per-host never reached", plan.Plan{Model: plan.Pool, Workers: 4}, func(r *run) {
			r.Summary.PerHost, r.Summary.Held = 8, seconds
		}, "the workers"},
		{"Retry-After", plan.Plan{Model: plan.Pool}, func(r *run) {
			r.Summary.Elapsed, r.Summary.Held = 10*seconds, 90*seconds
		}, "for a turn, as the server asked"},
		{"a sleep", plan.Plan{Model: plan.Pool}, func(r *run) { r.Summary.Elapsed *= 10 }, "something between the steps"},
		{"lost pages", plan.Plan{Model: plan.Pool}, func(r *run) {
			r.Summary.Pages, r.Summary.SitePages = 15, 100
		}, "Unfinished: 85 of the site's 100 pages were not saved."},
		{"duplicates", plan.Plan{Model: plan.Pool}, func(r *run) {
			r.Summary.Pages, r.Summary.Duplicates = 604, 504
		}, "Wrong: 604 records for 100 pages."},
		{"open files", plan.Plan{Model: plan.PerPage, Workers: 21}, func(r *run) {
			r.Summary.Workers, r.Summary.SocketLimit = 0, 21
		}, "the limit on open files or ports (ulimit -n): it allows only 21 requests at once"},
		{"nothing", plan.Plan{Model: plan.Pool}, func(r *run) { *r = run{} }, "No page was fetched."},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := c.plan.Run()
			if c.change != nil {
				c.change(r)
			}
			assert.Contains(t, New(r).Diagnose().Sentence, c.want)
		})
	}
}
