package check

import (
	"context"
	"fmt"
	"testing"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
)

// Serial checks a crawler that makes one request at a time.
func Serial(t *testing.T, crawl lesson.Crawl) { lessontest.Check(t, crawl, lesson.Serial) }

// Bounded checks a crawler that makes job.Workers requests at once.
func Bounded(t *testing.T, crawl lesson.Crawl) { lessontest.Check(t, crawl, lesson.Bounded) }

// Unbounded checks a crawler that fetches every known URL at once.
func Unbounded(t *testing.T, crawl lesson.Crawl) { lessontest.Check(t, crawl, lesson.Unbounded) }

// NoWait checks a crawler that saves while it fetches.
func NoWait(t *testing.T, crawl lesson.Crawl) {
	Unbounded(t, crawl)
	c := newChecker(t, crawl)
	for links := 2; links < 20; links++ {
		o := c.play(trial{Site: stored(lessontest.Star(links), 10*ms, 100)}, crawl)
		c.must(o.Complete())
		possible := o.Site.Predict().Path + o.Site.Store.Time
		c.expect(o.Elapsed <= possible, "The crawl took %v where %v is possible.\n"+
			"Do saves still overlap, and does crawl wait for them and no longer?", o.Elapsed, possible)
	}
}

// FullQueue checks workers that all find many links at once.
func FullQueue(t *testing.T, crawl lesson.Crawl) {
	c := newChecker(t, crawl)
	for _, workers := range []int{10, 2} {
		o := c.play(trial{Site: tree(400, 30), Workers: workers, Census: 500 * ms}, crawl)
		c.must(o.Complete())
		c.expect(o.PeakGoroutines < workers+30, "%d goroutines were alive at once, for %d workers.\n"+
			"Could the URLs wait as strings, and not as goroutines?", o.PeakGoroutines, workers)
	}
	Bounded(t, crawl)
}

// DepthLimit checks a crawler that stays within so many links of the start.
func DepthLimit(t *testing.T, crawlTo func(context.Context, *lesson.Job, int)) {
	c := newChecker(t, crawlTo)
	to := func(limit int) lesson.Crawl {
		return func(ctx context.Context, job *lesson.Job) { crawlTo(ctx, job, limit) }
	}
	ways := lessontest.Small("a short way and a long one", 0, [][]int{{1, 2}, {4}, {3}, {4}, {5}, {6}, {}})
	explore(c, []trial{{Site: ways}, {Site: ways, CancelAnytime: true, SmallBuffers: true}}, func(tr trial) {
		if o := c.play(tr, to(3), "Depth limit: 3."); o.CancelAt == 0 {
			c.withinDepth(o, 3)
		}
	})
	shortcut := lessontest.Edited(site.Graph("a short slow way and a long fast one", [][]int{{1, 2}, {4}, {3}, {4}, {5}, {6}, {7}, {}}),
		func(n int, page *site.Page) {
			if n == 1 {
				page.Latency = 500 * ms
			}
		})
	for _, s := range []*site.Site{shortcut, lessontest.Builtin("longtail", 150), ordinary(150)} {
		for _, limit := range []int{3, 4, 2, 1, 0} {
			o := c.play(trial{Site: s}, to(limit), fmt.Sprintf("Depth limit: %d.", limit))
			c.withinDepth(o, limit)
		}
	}
	c.cancels(to(10))
}

// withinDepth checks that just the pages within the limit were fetched, and no
// more slowly than one level after another.
func (c *checker) withinDepth(o *outcome, limit int) {
	c.savedBy(o, forever)
	fetched := map[string]bool{}
	for _, r := range o.Requests {
		fetched[r.Path] = true
	}
	ways := map[int]string{0: "/"} // the shortest to each page
	level, enough := []int{0}, 0*ms
	for range limit + 1 {
		next, slowest := []int(nil), 0*ms
		for _, n := range level {
			c.expect(fetched[site.Path(n)], "%s was never fetched, though it is within the limit: %s.\n"+
				"By which way was each of those pages found first, and what depth did it get?", site.Path(n), ways[n])
			delete(fetched, site.Path(n))
			slowest = max(slowest, o.Site.Page(n).Latency)
			for _, link := range o.Site.Page(n).Links {
				if ways[link] == "" {
					ways[link] = ways[n] + " -> " + site.Path(link)
					next = append(next, link)
				}
			}
		}
		level, enough = next, enough+slowest
	}
	for _, r := range o.Requests {
		c.expect(!fetched[r.Path], "%s was fetched, though it is beyond the limit.\nIs the limit still kept?", r.Path)
	}
	c.expect(o.Elapsed <= enough, "The crawl took %v where %v is possible.\nAre the pages of one depth fetched at once?", o.Elapsed, enough)
}
