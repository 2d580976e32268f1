package lessontest

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lesson"
)

// NoRepeats checks that no page was fetched or saved twice, retries aside.
func (o *Outcome) NoRepeats() error {
	starts := map[string][]time.Duration{}
	for _, r := range o.Requests {
		starts[r.Path] = append(starts[r.Path], r.Start)
		n, ok := o.Site.Number(r.Path)
		if !ok {
			return fault(fmt.Sprintf("%s was requested, but no page links to it.", r.Path),
				"Where did that URL come from?")
		}
		if at := starts[r.Path]; len(at) > 1 && len(at) > o.attempts(n) {
			first, second := o.referrers(n, r.Start)
			return fault(fmt.Sprintf("%s was fetched twice: at %s (%s) and at %s (%s).", r.Path, brief(at[0]), first, brief(r.Start), second),
				"Is a URL marked as seen before its fetch starts, and in one step with the check?")
		}
	}
	saved := map[string]time.Duration{}
	for _, s := range o.Saves {
		if at, again := saved[s.Page.URL]; again {
			return fault(fmt.Sprintf("%s was saved twice: at %s and at %s.", path(s.Page.URL), brief(at), brief(s.At)),
				"Does each page pass job.Save exactly once?")
		}
		saved[s.Page.URL] = s.At
	}
	return nil
}

// attempts returns how many requests page n rightly gets.
func (o *Outcome) attempts(n int) int {
	switch o.Site.Page(n).Fault {
	case site.Busy, site.Reset, site.Stall:
		return 1 + min(o.Site.Retries, 1)
	case site.Broken:
		return 1 + o.Site.Retries
	}
	return 1
}

// referrers names the first and the last page that had led to page n by a given time.
func (o *Outcome) referrers(n int, by time.Duration) (first, last string) {
	var from []Request
	for _, r := range o.Requests {
		if m, ok := o.Site.Number(r.Path); ok && !r.out && r.End <= by && slices.Contains(o.Site.Page(m).Links, n) {
			from = append(from, r)
		}
	}
	slices.SortStableFunc(from, func(a, b Request) int { return cmp.Compare(a.End, b.End) })
	first, last = "linked from another page", "again"
	if len(from) > 0 {
		first, last = "linked from "+from[0].Path, "linked from "+from[len(from)-1].Path
	}
	if n == 0 {
		first = "as the start page"
	}
	return first, last
}

// Complete checks that every reachable page was fetched and saved exactly
// once, with the right title or with its failure.
func (o *Outcome) Complete() error {
	if err := o.NoRepeats(); err != nil {
		return err
	}
	fetched, saves := map[string]bool{}, map[string]Save{}
	for _, r := range o.Requests {
		fetched[r.Path] = true
	}
	for _, s := range o.Saves {
		saves[path(s.Page.URL)] = s
	}
	reachable := o.Site.Predict().Reachable
	ended := fmt.Sprintf("The crawl ended at %s with %d of %d pages saved", brief(o.Elapsed), len(saves), len(reachable))
	for _, n := range reachable {
		p, want := site.Path(n), o.Site.Page(n)
		save, saved := saves[p]
		fails := want.Fault == site.Broken || want.Fault == site.Missing ||
			o.Site.Retries == 0 && want.Fault != site.Healthy && want.Fault != site.Redirect
		switch got := save.Page; {
		case !fetched[p]:
			from, _ := o.referrers(n, o.Elapsed)
			return fault(fmt.Sprintf("%s: %s (%s) was never fetched.", ended, p, from),
				"Was a link dropped, or did the crawl look done while a page was still on its way?")
		case !saved && fails:
			return fault(fmt.Sprintf("%s: %s failed, and has no record.", ended, p),
				"A failed page is a result too. Does it reach job.Save?")
		case !saved:
			return fault(fmt.Sprintf("%s: %s was fetched, but never saved.", ended, p),
				"Does crawl wait until every page has passed job.Save?")
		case fails != (got.Err != nil), want.Fault == site.Healthy && got.Title != want.Title:
			return fault(fmt.Sprintf("%s was saved with the title %q and the error %v, which is not what the server sent.", p, got.Title, got.Err),
				"Do two goroutines share one page variable?")
		}
	}
	return nil
}

// WithinBound checks that the server never had more requests at once than the model allows.
func (o *Outcome) WithinBound(model lesson.Model) error {
	return o.within(model.Bound(o.Workers))
}

func (o *Outcome) within(bound int) error {
	if o.PeakInFlight > bound {
		return fault(fmt.Sprintf("The server had %d requests at once, and the bound is %d.", o.PeakInFlight, bound),
			"What makes a fetch wait until an earlier one has ended?")
	}
	return nil
}

// OnTime checks the time of a whole crawl against the prediction: exactly the
// sum of all waits for a serial model, exactly the critical path for an
// unbounded one, and between the floor and the ceiling for the rest. The site
// must have no faults and no slow store.
func (o *Outcome) OnTime(model lesson.Model) error {
	p, bound := o.Site.Predict(), model.Bound(o.Workers)
	floor, ceiling := p.Floor(bound), p.Ceiling(bound)
	if model == lesson.Serial || model == lesson.Unbounded {
		ceiling = floor
	}
	switch {
	case o.Elapsed < floor:
		return fault(fmt.Sprintf("The crawl took %v, and this model cannot take less than %v.", o.Elapsed, floor),
			"Does it make more requests at once than it promises?")
	case o.Elapsed > ceiling && model != lesson.Capped:
		return tooSlow{fault(fmt.Sprintf("The crawl took %v where %v is possible, and %v is the most that this model should take.\nThe most requests at once were %d.",
			o.Elapsed.Round(time.Microsecond), floor.Round(time.Microsecond), ceiling.Round(time.Microsecond), o.PeakInFlight),
			"What was the crawler waiting for, while URLs were waiting for it?")}
	}
	return nil
}

// tooSlow marks the fault of a crawl that missed its model's time.
type tooSlow struct{ error }

// Stopped checks a trial that was cancelled: the crawl returned in that very
// instant, and did not take the fetches that were cut off for failed pages.
func (o *Outcome) Stopped() error {
	if at := max(o.CancelAt, 0); o.Elapsed > at && !o.heldUp {
		return fault(fmt.Sprintf("The crawl was cancelled at %s, but went on until %s.", brief(at), brief(o.Elapsed)),
			"Does every fetch get ctx, and does every wait end when ctx does?")
	}
	for _, s := range o.Saves {
		if n, _ := o.Site.Number(path(s.Page.URL)); s.Page.Err != nil && o.Site.Page(n).Fault == site.Healthy {
			return fault(fmt.Sprintf("%s was saved as failed (%v), but it was only cut off.", path(s.Page.URL), s.Page.Err),
				"Is the page saved just as job.Visit returned it?")
		}
	}
	return o.NoRepeats()
}

// fault says what happened, and asks the question that leads to the cause.
func fault(what, question string) error { return fmt.Errorf("%s\n%s", what, question) }
