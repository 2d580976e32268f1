package engine

import (
	"fmt"
	"strings"
	"time"

	"example.com/spiderlab/internal/cli"
)

// A Result is what each component did, and what went wrong.
type Result struct {
	Scheduler  SchedulerCounts
	Downloader DownloaderCounts
	Spider     SpiderCounts
	Pipeline   PipelineCounts
	Failures   []Failure
	Elapsed    time.Duration
}

// The counts of the four components. docs/engine.md defines each.
type (
	SchedulerCounts  struct{ Queued, Duplicates, TooDeep, Left int }
	DownloaderCounts struct{ Requests, Retries, Redirects, Failed, Bytes int }
	SpiderCounts     struct{ Pages, Items, Requests, Filtered, Errors int }
	PipelineCounts   struct{ Passed, Dropped, Errors, Stored int }
)

// String returns a line for each component.
func (r Result) String() string {
	lines := fmt.Sprintf("scheduler   %+v\ndownloader  %+v\nspider      %+v\npipeline    %+v\n",
		r.Scheduler, r.Downloader, r.Spider, r.Pipeline)
	return strings.NewReplacer("{", "", "}", "").Replace(lines) + "elapsed     " + r.Elapsed.Round(time.Millisecond).String()
}

// err returns the first fatal failure, if there is one.
func (r Result) err() error {
	for _, f := range r.Failures {
		if f.fatal && len(r.Failures) > 1 {
			return fmt.Errorf("%d failures, among them %w", len(r.Failures), f)
		} else if f.fatal {
			return f
		}
	}
	return nil
}

// A Failure is an error, and the URL and step at which it happened.
type Failure struct {
	URL  string
	Step string // download, middleware, callback or stage
	Err  error

	fatal bool // Run returns it as an error, as it does not a dead link
}

// Error returns one line that is safe to print.
func (f Failure) Error() string { return cli.Plain(fmt.Sprintf("%s: %s: %v", f.URL, f.Step, f.Err)) }
func (f Failure) Unwrap() error { return f.Err }

// fail records a failure, and reports it. Only the loop calls it.
func (e *engine[Item]) fail(f Failure) {
	e.result.Failures = append(e.result.Failures, f)
	e.Report(f)
}

// checkSize fails if the run missed pages that another may get, and has too few
// items to replace those of an earlier run.
func (e *engine[Item]) checkSize(earlier int) error {
	stored := e.result.Pipeline.Stored
	if e.missed == 0 || 20*(earlier-stored) <= earlier {
		return nil
	}
	return fmt.Errorf("kept the earlier %s: this run has only %s, and missed %s for a cause that may pass",
		cli.Plural(earlier, "item"), cli.Number(stored), cli.Plural(e.missed, "page"))
}
