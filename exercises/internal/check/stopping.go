package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
	"example.com/spiderlab/kit/web"
)

// Deadline checks a crawler that has only so much time.
func Deadline(t *testing.T, crawlFor func(context.Context, *lesson.Job, time.Duration) error) {
	c := newChecker(t, crawlFor)
	var err error
	play := func(tr trial, limit time.Duration) *outcome {
		return c.play(tr, func(ctx context.Context, job *lesson.Job) { err = crawlFor(ctx, job, limit) }, fmt.Sprintf("Limit: %v.", limit))
	}
	explore(c, []time.Duration{time.Hour, 20 * ms, 25 * ms}, func(limit time.Duration) {
		o := play(trial{Site: fan(), CancelAnytime: limit == time.Hour}, limit)
		c.must(o.NoRepeats())
		c.expect(err != nil || o.Complete() == nil, "crawlFor returned nil, though pages were left.\nWhich context knows why it ended?")
	})
	s := ordinary(30)
	for _, limit := range []time.Duration{500 * ms, 10 * ms, s.Predict().Work.Truncate(ms) - ms} {
		o := play(trial{Site: s}, limit)
		c.expect(o.Elapsed <= limit, "The crawl went on until %v.\nDoes the limit cover the whole crawl, and reach the fetch that is under way?", o.Elapsed)
		c.expect(o.Elapsed == limit, "The crawl gave up at %v, with time and pages left.\nWhat ended it?", o.Elapsed)
		c.savedBy(o, limit)
		c.expect(errors.Is(err, context.DeadlineExceeded), "Time ran out, and crawlFor returned %v, not context.DeadlineExceeded.\nWhich context knows why it ended?", err)
	}
	o := play(trial{Site: s}, 30*time.Second)
	c.must(o.Complete())
	c.must(o.OnTime(lesson.Serial))
	c.expect(err == nil, "The crawl finished in time, and crawlFor returned %q.\nIs the error read before the context is released?", err)

	c.must(play(trial{Site: s, CancelAt: 100 * ms}, time.Second).Stopped())
	c.expect(errors.Is(err, context.Canceled), "crawlFor returned %v, not context.Canceled.\nWhich context knows why it ended?", err)
}

// FirstMatch checks a search that ends with its first find.
func FirstMatch(t *testing.T, find func(context.Context, *lesson.Job, func(web.Page) bool) (web.Page, bool)) {
	c := newChecker(t, find)
	var got web.Page
	var ok bool
	search := func(paths ...string) lesson.Crawl {
		return func(ctx context.Context, job *lesson.Job) {
			got, ok = find(ctx, job, func(page web.Page) bool { return slices.Contains(paths, path(page.URL)) })
		}
	}
	lessontest.Explore(t, search(), lesson.Unbounded)
	explore(c, []trial{{Site: fan(), SmallBuffers: true}, {Site: together([]int{1, 2, 3}, []int{4}, nil, nil, nil)}}, func(tr trial) {
		o := c.play(tr, search("/p/1", "/p/2"), "/p/1 and /p/2 match.")
		c.expect(o.Elapsed <= 20*ms, "A match arrived at 20ms, but find went on until %v.\nWhat tells the fetches that are out to give up?", o.Elapsed)
		saved := slices.ContainsFunc(o.Saves, func(s lessontest.Save) bool { return s.Page.URL == got.URL })
		c.expect(ok && got.Err == nil && saved && slices.Contains([]string{"/p/1", "/p/2"}, path(got.URL)),
			"find returned %q and %v.\nIs that a match, and was it saved?", path(got.URL), ok)
	})
	whole := c.play(trial{Site: ordinary(100)}, search(), "No page matches.")
	c.must(whole.Complete())
	c.must(whole.OnTime(lesson.Unbounded))
	c.expect(!ok, "find reported a match all the same.\nWhat should it return when the site is used up?")

	for _, first := range []int{3, 0, 40} {
		var paths []string // of that page, and of all that come after it
		for _, s := range whole.Saves[first:] {
			paths = append(paths, path(s.Page.URL))
		}
		at := whole.Saves[first].At
		o := c.play(trial{Site: whole.Site}, search(paths...), fmt.Sprintf("%s is the first match.", paths[0]))
		c.expect(o.Elapsed <= at, "The match arrived at %v, but find went on until %v.\nWhat tells the fetches that are out to give up?", at, o.Elapsed)
		c.expect(ok && path(got.URL) == paths[0] && got.Err == nil, "find returned %q and %v.\n"+
			"Can a page that comes back later take the first one's place?", path(got.URL), ok)
		c.savedBy(o, at)
	}
	c.cancels(search())
}

// FirstError checks a batch of visits that ends with its first failure.
func FirstError(t *testing.T, visitAll func(context.Context, *lesson.Job, []string) error) {
	c := newChecker(t, visitAll)
	var err error
	crawl := func(s *site.Site) lesson.Crawl {
		return func(ctx context.Context, job *lesson.Job) { err = visitAll(ctx, job, urls(s)) }
	}
	broken := lessontest.Edited(fan(), func(n int, page *site.Page) {
		if n == 1 || n == 2 {
			page.Fault = site.Missing
		}
	})
	broken.Name += ", two of them broken"
	explore(c, []trial{{Site: fan(), Workers: 2}, {Site: broken, Workers: 3}, {Site: fan(), Workers: 2, CancelAnytime: true}}, func(tr trial) {
		o := c.play(tr, crawl(tr.Site))
		c.must(o.WithinBound(lesson.Bounded))
		if tr.Site == broken {
			c.expect(slices.ContainsFunc(o.Saves, func(s lessontest.Save) bool { return s.Page.Err != nil && errors.Is(err, s.Page.Err) }),
				"visitAll returned %v, which is not, and does not wrap, a saved page's error.\nCan a fetch that was cut off take the first error's place?", err)
			return
		}
		c.must(o.CompleteOrStopped())
		c.expect(err != nil || o.Complete() == nil, "visitAll returned nil, though it had not visited every page.\nWould its caller notice?")
	})

	s := lessontest.Star(59)
	s.Name = "60 pages"
	for _, workers := range []int{10, 3} {
		o := c.play(trial{Site: s, Workers: workers}, crawl(s), "None fails.")
		c.must(o.Complete())
		c.must(o.WithinBound(lesson.Bounded))
		enough := s.Predict().Ceiling(workers)
		c.expect(o.Elapsed <= enough, "visitAll took %v where %v is enough.\nAre job.Workers requests out at once?", o.Elapsed, enough)
		c.expect(err == nil, "visitAll returned %q.\nWhere does that error come from?", err)
	}
	c.must(c.play(trial{Site: s, CancelAt: 90 * ms}, crawl(s)).Stopped())
	c.expect(err != nil, "visitAll returned nil, though it had not visited every page.\nWould its caller notice?")

	for _, bad := range []int{5, 25, 59} {
		s := lessontest.Edited(lessontest.Star(59), func(n int, page *site.Page) {
			switch n {
			case bad:
				page.Fault, page.Latency = site.Missing, 15*ms
			case bad - 1: // earlier in the list, but later in time
				page.Fault, page.Latency = site.Broken, 900*ms
			}
		})
		s.Name = "60 pages"
		o := c.play(trial{Site: s}, crawl(s), fmt.Sprintf("%s is the first to fail.", site.Path(bad)))
		at := forever
		for _, r := range o.Requests {
			if r.Path == site.Path(bad) {
				at = r.End
			}
		}
		c.expect(o.Elapsed <= at, "It failed at %v, but visitAll went on until %v.\nWhat tells the other fetches to give up?", at, o.Elapsed)
		c.savedBy(o, o.Elapsed-1)
		var want error
		for _, save := range o.Saves {
			if path(save.Page.URL) == site.Path(bad) {
				want = save.Page.Err
			}
		}
		c.expect(want != nil, "That page has no record.\nA failed page is a result too. Does it reach job.Save?")
		c.expect(errors.Is(err, want), "visitAll returned %v, which is not, and does not wrap, that page's error: %v.\n"+
			"Can a fetch that was cut off take the first error's place?", err, want)
	}
}

// Drain checks a crawler that finishes what it has begun when told to shut down.
func Drain(t *testing.T, crawlUntil func(context.Context, *lesson.Job, <-chan struct{}, time.Duration)) {
	c := newChecker(t, crawlUntil)
	until := func(at, grace time.Duration) lesson.Crawl {
		return func(ctx context.Context, job *lesson.Job) {
			shutdown := make(chan struct{})
			defer time.AfterFunc(at, func() { close(shutdown) }).Stop()
			crawlUntil(ctx, job, shutdown, grace)
		}
	}
	lessontest.Explore(t, until(24*time.Hour, time.Second), lesson.Bounded)
	explore(c, []time.Duration{10 * ms, 15 * ms, 20 * ms}, func(at time.Duration) {
		o := c.play(trial{Site: fan(), Workers: 2}, until(at, 10*ms), fmt.Sprintf("Shutdown at %v, with 10ms of grace.", at))
		c.savedBy(o, at+10*ms-1)
	})

	const at = 200 * ms
	for _, s := range []*site.Site{ordinary(100), stored(ordinary(100), 30*ms, 2)} {
		for _, grace := range []time.Duration{time.Second, 25 * ms} {
			o := c.play(trial{Site: s}, until(at, grace), fmt.Sprintf("Shutdown at %v, with %v of grace.", at, grace))
			done := at
			for _, r := range o.Requests {
				c.expect(r.Start <= at, "%s was requested at %v, after the shutdown.\n"+
					"What empties the backlog, and keeps it empty when more links come back?", r.Path, r.Start)
				c.expect(r.End <= at+grace, "The fetch of %s went on until %v.\nWhat cuts it off when the grace is over?", r.Path, r.End)
				done = max(done, r.End)
			}
			c.savedBy(o, at+grace)
			for _, save := range o.Saves {
				done = max(done, save.At)
			}
			c.expect(o.Elapsed <= done, "All was done at %v, but the crawl went on until %v.\nNeed it wait for the grace to run out?", done, o.Elapsed)
		}
	}
	c.cancels(until(50*ms, time.Second))
	o := c.play(trial{Site: ordinary(100)}, until(time.Hour, 25*ms), "No shutdown.")
	c.must(o.Complete())
	c.must(o.OnTime(lesson.Bounded))
}
