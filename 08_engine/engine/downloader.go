package engine

import (
	"context"
	"fmt"
	"slices"

	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

// A download is what the downloader made of a task.
type download[Item any] struct {
	task     *task[Item]
	response *web.Response // nil if there is none
	next     *task[Item]   // a retry or a redirect, to schedule in the task's place
	wanted   bool          // the response goes to the task's callback
	failure  *Failure      // nil unless there is one to report
}

func (d *download[Item]) isRetry() bool { return d.next != nil && d.next.Retried > d.task.Retried }

// download is the downloader's work.
func (e *engine[Item]) download(ctx context.Context, t *task[Item], out chan<- download[Item]) {
	d := download[Item]{task: t}
	var err error
	userCode.Call(func() error {
		outcome := e.Download(ctx, t.Request)
		if outcome.Next != nil {
			d.next, err = e.nextTask(t, *outcome.Next)
		}
		d.response = outcome.Response
		return nil
	}, func(panicked error) {
		switch r := d.response; {
		case panicked != nil:
			d.failure = new(t.failure("middleware", panicked, true))
		case err != nil:
			d.failure = new(t.failure("download", err, t.start))
		case d.next != nil: // rescheduled
		case r == nil, r.Err != nil && ctx.Err() != nil: // dropped or cancelled, which is no failure
		case r.Err != nil && !e.SeeFailures:
			d.failure = new(t.failure("download", r.Err, t.start))
		default:
			d.wanted = true
		}
		out <- d
	})
}

// nextTask returns the task that takes t's place: a retry if req is the same
// request, and otherwise a redirect, which must pass the filters.
func (e *engine[Item]) nextTask(t *task[Item], req Request) (_ *task[Item], err error) {
	if req.URL, err = weburl.Resolve(t.URL, req.URL); err != nil {
		return nil, err
	}
	next := *t
	next.Request, next.From = req, t.From
	if req.key() == t.key() && len(req.Via) == len(t.Via) {
		next.Retried = t.Retried + 1
		return &next, nil
	}
	next.Retried, next.SameDepth, next.Via = 0, true, append(slices.Clip(t.Via), t.URL)
	// A page is no duplicate if it may have changed: after a POST, as of a login,
	// or when a site sends us off for a cookie and back again.
	next.Repeat = req.Repeat || t.Repeat || !t.isGet() || slices.Contains(next.Via, req.URL)
	if err := web.CheckRedirect(next.Via, req.URL); err != nil {
		return nil, err
	}
	if !t.start && !e.allows(t.URL, req) {
		return nil, fmt.Errorf("it redirects to %s, which is off the site or filtered out", req.URL)
	}
	return &next, nil
}

// countDownload adds a download to the result.
func (e *engine[Item]) countDownload(d download[Item]) {
	counts := &e.result.Downloader
	counts.Requests++
	if d.next == nil && d.response != nil && web.Temporary(d.response.Err) {
		e.missed++
	}
	switch {
	case d.failure != nil:
		counts.Failed++
		e.fail(*d.failure)
	case d.isRetry():
		counts.Retries++
	case d.next != nil:
		counts.Redirects++
	case d.wanted && d.response.Err != nil:
		counts.Failed++
	case d.wanted:
		counts.Bytes += len(d.response.Body)
	}
}
