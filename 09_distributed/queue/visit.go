package queue

import (
	"context"
	"slices"

	"example.com/spiderlab/kit/web"
)

// viaHeader lists, on the URL that a redirect led to, the URLs that redirected.
const viaHeader = "Via"

// Visit is the job's Visit, for the task's URL.
//
// It adds one thing. A site may send a visitor off for a cookie and back again:
// /a redirects to /set, and /set to /a. [web.Client.Get] then asks for /a once
// more, but only if it saw the whole circle. Here another process may have
// fetched /a, so the queue carries the redirects along.
func (t *Task) Visit(ctx context.Context) web.Page {
	q := t.q
	page := q.job.Visit(ctx, t.URL)
	if page.Status/100 != 3 || len(page.Links) != 1 {
		return page
	}
	via, target := t.msg.Header.Values(viaHeader), q.relative(page.Links[0])
	if slices.Contains(via, target) && len(q.redirected.missing(via)) > 0 {
		resp := q.part.Client.Get(ctx, page.Links[0])
		defer resp.Release()
		if !resp.IsRedirect() {
			page = web.Parse(resp)
			page.URL = t.URL
			return page
		}
	}
	q.redirected.add(q.relative(t.URL))
	t.via = append(via[max(0, len(via)-maxVia+1):], q.relative(t.URL))
	return page
}

// maxVia is as many redirects in a row as the client follows.
const maxVia = 20
