package engine

import (
	"fmt"
	"maps"
	"slices"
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

// String returns a line for each component, and for each page at which many redirects ended.
func (r Result) String() string {
	lines := fmt.Sprintf("scheduler   %+v\ndownloader  %+v\nspider      %+v\npipeline    %+v\n",
		r.Scheduler, r.Downloader, r.Spider, r.Pipeline)
	lines = strings.NewReplacer("{", "", "}", "").Replace(lines) + "elapsed     " + r.Elapsed.Round(time.Millisecond).String()
	for _, f := range r.Failures {
		if f.Step == "redirect" {
			lines += "\n" + f.Error()
		}
	}
	return lines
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
	Step string // download, middleware, redirect, callback or stage
	Err  error
	From string // the page that held the link; "" for a start request
	Link string // the URL that it linked to, which differs from URL after a redirect

	fatal bool // Run returns it as an error; a dead link, say, is not fatal
}

// Error returns one line that is safe to print.
func (f Failure) Error() string {
	line := fmt.Sprintf("%s: %s: %v", f.URL, f.Step, f.Err)
	if f.From != "" {
		line += " (linked from " + f.From + ")"
	}
	return cli.Plain(line)
}

func (f Failure) Unwrap() error { return f.Err }

// fail records a failure, and reports it. Only the loop calls it.
func (e *engine[Item]) fail(f Failure) {
	e.result.Failures = append(e.result.Failures, f)
	e.Report(f)
}

// snapshot returns the result so far.
func (e *engine[Item]) snapshot() Result {
	r := e.result
	r.Scheduler, r.Pipeline.Stored, r.Elapsed = e.scheduler.counts(), int(e.stored.Load()), time.Since(e.began)
	r.Failures = slices.Clip(r.Failures)
	return r
}

// Fewer than manyRedirects to one page are taken for its old addresses.
const manyRedirects = 5

// reportDeadEnds names each page at which many redirects were dropped as duplicates.
func (e *engine[Item]) reportDeadEnds() {
	for _, url := range slices.Sorted(maps.Keys(e.scheduler.deadEnds)) {
		if n := e.scheduler.deadEnds[url]; n >= manyRedirects {
			e.missed += n
			err := fmt.Errorf("%s ended at this page, which was seen already; has a login lapsed?", cli.Plural(n, "request"))
			e.fail(Failure{URL: url, Link: url, Step: "redirect", Err: err})
		}
	}
}

// checkSize fails if the run missed pages that another may get, and has too few
// items to replace those of an earlier run.
func (e *engine[Item]) checkSize(earlier int) error {
	stored, missed := int(e.stored.Load()), e.missed+e.scheduler.waiting // MaxPages leaves some waiting
	if missed == 0 || 20*(earlier-stored) <= earlier {                   // at most 5% fewer
		return nil
	}
	return fmt.Errorf("kept the earlier %s: this run has only %s, and missed %s that another run may get",
		cli.Plural(earlier, "item"), cli.Number(stored), cli.Plural(missed, "page"))
}
