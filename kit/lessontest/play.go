package lessontest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/internal/stacks"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/web"
)

// Origin is where a trial's site appears to be. No request leaves the process.
const Origin = "http://127.0.0.1"

// A Trial is one crawl in virtual time.
type Trial struct {
	Site     *site.Site
	Workers  int           // 0 is 10
	MaxPages int           // 0 is no limit
	CancelAt time.Duration // when to cancel the crawl; 0 is never, and less is before it starts
	Census   time.Duration // how often to count the lesson's goroutines; 0 is never
	Patience time.Duration // when to give up on it; 0 is long after one worker would have ended

	// Transport, if set, comes between the crawler and the site's server.
	Transport func(server http.RoundTripper) http.RoundTripper

	// These are for the explorer, which chooses the order of the goroutines.
	CancelAnytime bool // the crawl may be cancelled at any step, which then sets CancelAt
	HoldUps       bool // time may pass while a goroutine could run
	SmallBuffers  bool // a huge channel gets room for one value

	bound int  // if not 0, the explorer stops at the first request too many,
	eager bool // and as soon as there is room for one that has to wait

	// Subject, if set, is what explanations speak of in place of the crawl
	// itself: the function on trial, where the crawl only calls it.
	Subject Subject
}

// Setting describes the trial, as the first line of an explanation.
func (t Trial) Setting() string {
	setting := fmt.Sprintf("Site: %s. Workers: %d.", t.Site.Name, t.Workers)
	if t.CancelAt != 0 {
		setting += fmt.Sprintf(" Cancelled at %s.", brief(max(t.CancelAt, 0)))
	}
	return setting
}

// A Subject is a function on trial. The code in its folder is the student's.
type Subject struct {
	name string
	home stacks.Home
}

// SubjectOf returns the subject for the function f.
func SubjectOf[Func any](f Func) Subject { return Subject{stacks.NameOf(f), stacks.HomeOf(f)} }

// An Outcome is what the server and the store saw of a trial.
type Outcome struct {
	Trial
	Requests       []Request // in the order that they began
	Saves          []Save    // in the order that they ended
	Elapsed        time.Duration
	PeakInFlight   int
	PeakGoroutines int // by the trial's census
	Summary        timeline.Summary

	heldUp     bool // so its times say nothing
	hugeBuffer bool
}

// A Request is one request for a page. Times count from the start of the trial.
type Request struct {
	Path       string
	Start, End time.Duration

	out bool // it has not ended
}

// A Save is one page that reached the store.
type Save struct {
	Page web.Page
	At   time.Duration
}

// Play runs crawl in a trial. The error explains a crawl that did not end
// cleanly: it hung, spun, ran in circles or left goroutines behind. Whether it
// did its job is for the [Outcome] to say.
func Play(t *testing.T, crawl lesson.Crawl, trial Trial) (*Outcome, error) {
	t.Helper()
	trial.Workers = cmp.Or(trial.Workers, 10)
	if trial.Patience == 0 {
		p := trial.Site.Predict()
		trial.Patience = time.Minute + 4*(p.Work+trial.Site.Store.Time*time.Duration(len(p.Reachable)))
	}
	p := &player{crawl: crawl, Subject: cmp.Or(trial.Subject, Subject{"crawl", stacks.HomeOf(crawl)}), outcome: Outcome{Trial: trial}}
	var err error
	if sched.Enabled() {
		err = sched.Run(t, p.playScheduled)
	} else {
		err = p.supervise(t)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	outcome := p.outcome
	outcome.Requests, outcome.Saves = slices.Clone(outcome.Requests), slices.Clone(outcome.Saves)
	if p.circling {
		err = cmp.Or(outcome.NoRepeats(), err)
	}
	return &outcome, err
}

// A player runs a trial inside a synctest bubble, and notes what happens.
type player struct {
	Subject
	crawl  lesson.Crawl
	server http.RoundTripper
	began  time.Time
	cancel context.CancelFunc
	order  *sched.Schedule // nil unless the explorer runs the trial

	mu       sync.Mutex
	bubble   string
	outcome  Outcome
	returned bool // what happens after that does not count
	out      int  // requests in flight
	circling bool // far more requests than the site has pages
}

// play sets up the trial, and hands its job to attend.
func (p *player) play(attend lesson.Crawl) {
	trial := p.outcome.Trial
	server := site.NewServer(trial.Site)
	if p.server = server; trial.Transport != nil {
		p.server = trial.Transport(server)
	}

	var ctx context.Context
	ctx, p.cancel = context.WithCancel(context.Background())
	defer p.cancel()
	if trial.CancelAt < 0 {
		p.cancel()
	} else if trial.CancelAt > 0 {
		time.AfterFunc(trial.CancelAt, p.cancel)
	}

	p.began = time.Now()
	run, _ := lesson.Run(ctx, attend, lesson.Config{
		Start:    Origin + "/",
		Workers:  trial.Workers,
		MaxPages: cmp.Or(trial.MaxPages, math.MaxInt),
		Web:      web.Options{Transport: p, Retries: trial.Site.Retries},
		Store:    trial.Site.Store,
		Save:     p.save,
	})
	p.note(func(o *Outcome) { o.Summary = run.Summary })
}

// end notes that the crawl has returned.
func (p *player) end() {
	p.note(func(o *Outcome) { o.Elapsed, p.returned = time.Since(p.began), true })
}

// RoundTrip notes a request on its way to the server.
func (p *player) RoundTrip(req *http.Request) (*http.Response, error) {
	var i int
	p.note(func(o *Outcome) {
		i = len(o.Requests)
		o.Requests = append(o.Requests, Request{Path: req.URL.Path, Start: time.Since(p.began), out: true})
		p.out++
		o.PeakInFlight = max(o.PeakInFlight, p.out)
		if i > 100+5*o.Site.Pages {
			p.circling = true
			p.cancel()
		}
		p.watchRequest(o)
	})
	defer p.note(func(o *Outcome) {
		o.Requests[i].End, o.Requests[i].out = time.Since(p.began), false
		p.out--
	})
	return p.server.RoundTrip(req)
}

func (p *player) save(page web.Page) error {
	p.note(func(o *Outcome) {
		if !p.returned {
			o.Saves = append(o.Saves, Save{page, time.Since(p.began)})
		}
		if p.order != nil {
			p.order.Note("save", path(page.URL))
		}
	})
	return nil
}

func (p *player) note(change func(*Outcome)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.outcome)
}

// path returns the part of a trial's URL that a student needs to see.
func path(url string) string { return strings.TrimPrefix(url, Origin) }

// brief rounds a time for a message.
func brief(d time.Duration) string { return fmt.Sprint(d.Round(time.Millisecond)) }
