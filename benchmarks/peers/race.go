package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"example.com/spiderlab/benchmarks/internal/report"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/kit/timeline"
)

// A contender that takes this long runs only once: noise is then a small part of its time.
const onceIsEnough = 30 * time.Second

// A race is every contender on one track.
type race struct {
	Site    string          `json:"site"`
	About   string          `json:"about"`
	Pages   int             `json:"pages"`
	Ideal   timeline.Millis `json:"ideal_ms,omitzero"`
	Rival   string          `json:"fastest_rival,omitzero"` // of those that did the whole job
	Results []*result       `json:"results"`
}

// A result is how one contender did in a race.
type result struct {
	Name     string            `json:"name"`
	Role     role              `json:"role"`
	Elapsed  timeline.Millis   `json:"elapsed_ms"` // the median, for the whole process
	CPU      timeline.Millis   `json:"cpu_ms"`     // in that same run
	Times    []timeline.Millis `json:"runs_ms"`
	Spread   float64           `json:"spread"`
	Speed    float64           `json:"times_rival,omitzero"` // the fastest rival's time over this one's
	Memory   int64             `json:"peak_bytes,omitzero"`  // the most of any run
	Pages    int               `json:"pages"`                // as the server counted them
	Requests int               `json:"requests"`
	Error    string            `json:"error,omitzero"` // why it did not do the whole job

	caveat string
}

// A run is the outcome of one process on a track.
type run struct {
	proc.Usage
	pages, requests int
	err             error
}

// run starts a fresh server, and runs the contender against it.
func (c contender) run(ctx context.Context, tmp string, t *track) (r run) {
	handler, counts := t.serve()
	server := httptest.NewServer(handler)
	defer server.Close()
	out := filepath.Join(tmp, "out")
	defer os.Remove(out)

	cmd := c.command(server.URL+t.start, out)
	cmd.Limit = time.Minute + 2*t.ideal + time.Duration(t.pages)*50*time.Millisecond
	for _, name := range []string{"http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		cmd.Env = append(cmd.Env, name+"=")
	}
	_, r.Usage, r.err = cmd.Run(ctx)
	if exit, ok := errors.AsType[*exec.ExitError](r.err); ok && c.role == yardstick && exit.ExitCode() == 8 {
		r.err = nil // wget's status for a site with a broken link
	}
	r.pages, r.requests = counts()
	switch {
	case r.err != nil:
	case r.pages < t.pages:
		r.err = fmt.Errorf("missed %s", cli.Plural(t.pages-r.pages, "page"))
	case c.role != yardstick:
		r.err = t.verify(out, server.URL)
	}
	return r
}

// race runs one process at a time, in rounds, so that a busy spell of the
// machine falls on every contender alike.
func (o *options) race(ctx context.Context, tmp string, t *track, all []contender) *race {
	contenders := slices.DeleteFunc(slices.Clone(all), func(c contender) bool { return c.job != t.job })
	runs := make([][]run, len(contenders))
	for round := range o.count {
		for i, c := range contenders {
			if ctx.Err() != nil {
				return &race{}
			}
			if round == 0 || runs[i][0].Wall < onceIsEnough {
				report.Progress(fmt.Sprintf("%s, round %d of %d: %s", t.name, round+1, o.count, c.name))
				runs[i] = append(runs[i], c.run(ctx, tmp, t))
			}
		}
	}
	r := &race{Site: t.name, About: t.about, Pages: t.pages, Ideal: timeline.Millis(t.ideal)}
	for i, c := range contenders {
		r.Results = append(r.Results, summarize(c, runs[i]))
	}
	r.compare()
	return r
}

// summarize takes the times from the median run. If any run did not do the whole
// job, the counts and the error are from that one.
func summarize(c contender, runs []run) *result {
	middle, spread := report.Median(runs, func(r run) time.Duration { return r.Wall })
	res := &result{
		Name: c.name, Role: c.role, Elapsed: timeline.Millis(middle.Wall), CPU: timeline.Millis(middle.CPU),
		Spread: spread, Pages: middle.pages, Requests: middle.requests, caveat: c.caveat,
	}
	for _, r := range runs {
		res.Times, res.Memory = append(res.Times, timeline.Millis(r.Wall)), max(res.Memory, r.Memory)
		if r.err != nil {
			res.Pages, res.Requests, res.Error = r.pages, r.requests, briefError(r.err)
		}
	}
	return res
}

// compare finds the fastest rival, and each result's speed relative to it. It
// leaves out those that did not do the whole job.
func (r *race) compare() {
	var best *result
	for _, res := range r.Results {
		if res.Role == rival && res.Error == "" && (best == nil || res.Elapsed < best.Elapsed) {
			best, r.Rival = res, res.Name
		}
	}
	for _, res := range r.Results {
		if best != nil && res.Error == "" {
			res.Speed = float64(best.Elapsed) / float64(res.Elapsed)
		}
	}
}
