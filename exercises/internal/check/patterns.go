package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/pause"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/lessontest"
	"example.com/spiderlab/kit/web"
)

// InOrder checks visits that run at once and report in order.
func InOrder(t *testing.T, inOrder func(context.Context, *lesson.Job, []string, func(web.Page))) {
	c := newChecker(t, inOrder)
	var emitting, overlapped atomic.Bool
	crawl := func(list []string, pause time.Duration) lesson.Crawl {
		return func(ctx context.Context, job *lesson.Job) {
			inOrder(ctx, job, list, func(page web.Page) {
				if emitting.Swap(true) {
					overlapped.Store(true)
				}
				job.Save(page)
				time.Sleep(pause)
				emitting.Store(false)
			})
		}
	}
	inTurn := func(s *site.Site, list []string) {
		o := c.play(trial{Site: s}, crawl(list, 0))
		c.must(o.Complete())
		for i, save := range o.Saves {
			c.expect(save.Page.URL == list[i], "%s was emitted in place %d, which belongs to %s.\n"+
				"Where does a page wait when it arrives before its turn?", path(save.Page.URL), i+1, path(list[i]))
		}
		var due time.Duration
		for _, save := range o.Saves {
			due = max(due, pageAt(o, path(save.Page.URL)).Latency)
			c.expect(save.At == due, "%s was emitted at %v where %v is possible.\n"+
				"Do all fetches start at once, and does a page wait only for those before it?", path(save.Page.URL), save.At, due)
		}
	}
	oneByOne := func(tr trial, list []string) {
		emitting.Store(false)
		overlapped.Store(false)
		c.play(tr, crawl(list, 30*ms))
		c.expect(!overlapped.Load(), "emit was called while an earlier call was still running.\nWhich one goroutine could make all the calls?")
	}
	explore(c, []func(*site.Site){
		func(s *site.Site) { inTurn(s, urls(s)) },
		func(s *site.Site) { oneByOne(trial{Site: s, CancelAnytime: true}, urls(s)) },
	}, func(try func(*site.Site)) { try(fan()) })
	for _, pages := range []int{6, 1, 200} {
		s := lessontest.Edited(lessontest.Star(pages-1), func(n int, page *site.Page) { page.Latency += time.Duration(n) * 5 * ms })
		s.Name = fmt.Sprint(pages, " pages")
		list := urls(s)
		slices.Reverse(list[:pages/2]) // so that no sorting gives the order
		inTurn(s, list)
		oneByOne(trial{Site: s}, list)
		c.must(c.play(trial{Site: s, CancelAt: 10 * ms}, crawl(list, 0)).Stopped())
	}
	c.play(trial{Site: lessontest.Star(0)}, crawl(nil, 0), "No URLs.")
}

// Hedged checks a request that is made again when its answer is late.
func Hedged(t *testing.T, hedge func(context.Context, time.Duration, func(context.Context) web.Page) web.Page) {
	c := newChecker(t, hedge)
	const delay = 100 * ms
	type hedging struct {
		takes     [2]time.Duration
		cancel    time.Duration
		calls     int
		winner    string
		returnsAt time.Duration
	}
	explore(c, []hedging{
		{[2]time.Duration{900 * ms, 30 * ms}, time.Hour, 2, "call 2", 130 * ms},
		{[2]time.Duration{40 * ms, 10 * ms}, time.Hour, 1, "call 1", 40 * ms},
		{[2]time.Duration{450 * ms, 900 * ms}, time.Hour, 2, "call 1", 450 * ms},
		{[2]time.Duration{900 * ms, 900 * ms}, 150 * ms, 2, "", 150 * ms},
		{[2]time.Duration{130 * ms, 30 * ms}, time.Hour, 2, "either", 130 * ms},
	}, func(tc hedging) {
		setting := fmt.Sprintf("Delay: %v. The first call takes %v, and a second would take %v.", delay, tc.takes[0], tc.takes[1])
		if tc.winner == "" {
			setting += fmt.Sprintf(" Cancelled at %v.", tc.cancel)
		}
		var mu sync.Mutex
		var starts []time.Duration
		var returned, lastEnd time.Duration
		var got web.Page
		c.script(setting, func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, tc.cancel)
			defer cancel()
			began := time.Now()
			got = hedge(ctx, delay, func(ctx context.Context) (page web.Page) {
				mu.Lock()
				starts = append(starts, time.Since(began))
				n := len(starts)
				mu.Unlock()
				if pause.For(ctx, tc.takes[min(n, 2)-1]) {
					page.Title = fmt.Sprint("call ", n)
				}
				mu.Lock()
				defer mu.Unlock()
				lastEnd, page.Err = time.Since(began), ctx.Err()
				return page
			})
			returned = time.Since(began)
			time.Sleep(10 * time.Second) // for whatever hedge has left running
		})
		want := []time.Duration{0, delay}[:tc.calls]
		c.expect(slices.Equal(starts, want), "visit was called at %v, and should be at %v.\nIs there one second call, and only if the first is still out after the delay?", starts, want)
		c.expect(returned == tc.returnsAt, "hedge returned at %v, and should at %v.\nDoes it take whichever answer comes first, and heed ctx?", returned, tc.returnsAt)
		c.expect(got.Title == tc.winner || tc.winner == "either" && got.Title != "", "hedge returned the page of %q, not that of %q.\nWhich answer came first?", got.Title, tc.winner)
		c.expect(lastEnd <= returned, "hedge returned at %v, but the other call went on until %v.\nWhat tells the loser to give up?", returned, lastEnd)
	})
}

// Merged checks that equal calls which overlap share one visit.
func Merged(t *testing.T, merge func(func(string) web.Page) func(string) web.Page) {
	c := newChecker(t, merge)
	explore(c, [][]call{
		{{"/a", 0}, {"/a", 0}},
		{{"/a", 0}, {"/a", 0}, {"/b", 30 * ms}, {"/a", 60 * ms}, {"/a", time.Second}},
		{{"/a", 0}, {"/a", 60 * ms}, {"/a", takes}, {"/a", takes}}, // just as the visit ends
	}, func(calls []call) { c.merged(merge, calls) })
}

// A call asks for a URL at a given time.
type call struct {
	url   string
	begin time.Duration
}

// takes is the time of a visit.
const takes = 100 * ms

func (call call) String() string { return fmt.Sprint(call.url, " at ", call.begin) }

func (c *checker) merged(merge func(func(string) web.Page) func(string) web.Page, calls []call) {
	got, returned := make([]web.Page, len(calls)), make([]time.Duration, len(calls))
	var mu sync.Mutex
	visits := map[string][]time.Duration{}
	c.script(fmt.Sprintf("A visit takes %v. Callers ask for %v.", takes, calls), func(context.Context) {
		began := time.Now()
		visit := merge(func(url string) web.Page {
			mu.Lock()
			visits[url] = append(visits[url], time.Since(began))
			mu.Unlock()
			time.Sleep(takes)
			return web.Page{URL: url, Title: time.Since(began).String()}
		})
		var callers sync.WaitGroup
		for i := range calls {
			callers.Go(func() {
				time.Sleep(calls[i].begin)
				got[i] = visit(calls[i].url)
				returned[i] = time.Since(began)
			})
		}
		callers.Wait()
	})
	a := visits["/a"]
	for i := 1; i < len(a); i++ {
		c.expect(a[i]-a[i-1] >= takes, "/a was visited at %v, and again at %v while that visit was out.\n"+
			"Is a visit noted before it starts, and in one step with the check for one?", a[i-1], a[i])
	}
	for i, call := range calls {
		// It may be answered by a visit that was out when it began, or that it began itself.
		answers := slices.DeleteFunc(slices.Clone(visits[call.url]), func(at time.Duration) bool { return at > call.begin || at+takes < call.begin })
		c.expect(len(answers) > 0 || returned[i] > call.begin, "The call for %v got an old page.\nIs a visit forgotten once it is over?", call)
		c.expect(slices.Contains(answers, returned[i]-takes), "The call for %v returned at %v.\n"+
			"Does a caller wait for the visit to its own URL, and for nothing else?", call, returned[i])
		c.expect(got[i].URL == call.url && got[i].Title == returned[i].String(), "The call for %v did not get the page that its visit returned.\n"+
			"Is the page in place before the waiters are woken?", call)
	}
}

// Batched checks a stage that saves pages by the batch.
func Batched(t *testing.T, batch func(<-chan web.Page, int, time.Duration, func([]web.Page))) {
	c := newChecker(t, batch)
	const size, wait = 3, 100 * ms
	type batching struct {
		arrivals []time.Duration // in ms; the last closes the channel
		want     string          // where there is a choice, with | between
	}
	explore(c, []batching{
		{[]time.Duration{10, 20, 30, 40, 50, 60, 70}, "[1 2 3] at 30ms, [4 5 6] at 60ms, "},
		{[]time.Duration{10, 20, 30, 40, 50}, "[1 2 3] at 30ms, [4] at 50ms, "},
		{[]time.Duration{30, 90, 550, 900}, "[1 2] at 130ms, [3] at 650ms, "},
		{[]time.Duration{10, 20, 30, 80, 170, 190, 400}, "[1 2 3] at 30ms, [4 5] at 180ms, [6] at 290ms, "},
		{[]time.Duration{250}, ""},
		{[]time.Duration{10, 110, 400}, "[1 2] at 110ms, |[1] at 110ms, [2] at 210ms, "},
		{[]time.Duration{10, 110}, "[1] at 110ms, "},
	}, func(tc batching) {
		tc.arrivals = slices.Clone(tc.arrivals)
		for i := range tc.arrivals {
			tc.arrivals[i] *= ms
		}
		last := len(tc.arrivals) - 1
		var got string
		var kept, copies [][]web.Page
		c.script(fmt.Sprintf("Size: %d. Wait: %v. Pages arrive at %v, and the channel closes at %v.", size, wait, tc.arrivals[:last], tc.arrivals[last]), func(context.Context) {
			began, pages := time.Now(), make(chan web.Page, last)
			go func() {
				defer close(pages)
				for i, at := range tc.arrivals {
					if time.Sleep(at - time.Since(began)); i < last {
						pages <- web.Page{Title: strconv.Itoa(i + 1)}
					}
				}
			}()
			batch(pages, size, wait, func(pages []web.Page) {
				got += fmt.Sprintf("%v at %v, ", titles(pages), time.Since(began))
				kept, copies = append(kept, pages), append(copies, slices.Clone(pages))
			})
		})
		list := func(s string) string { return cmp.Or(strings.TrimSuffix(s, ", "), "nothing") }
		wanted := strings.Split(tc.want, "|")
		c.expect(slices.Contains(wanted, got), "  saved:  %s\n  wanted: %s\nA batch goes when it is full, when its first page has waited long enough, or at the end.\nWhich of those differs?", list(got), list(wanted[0]))
		for i := range kept {
			c.expect(slices.Equal(titles(kept[i]), titles(copies[i])), "The batch %v turned into %v after it was saved.\n"+
				"save may keep its slice. Does the next batch share that memory?", titles(copies[i]), titles(kept[i]))
		}
	})
}

func titles(pages []web.Page) (all []string) {
	for _, page := range pages {
		all = append(all, page.Title)
	}
	return all
}
