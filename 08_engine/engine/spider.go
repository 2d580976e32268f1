package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

// A Spider describes a crawl that yields items of one type. Only Start and
// Parse are required: the other fields' zero values are polite and safe.
type Spider[Item any] struct {
	Start []Request      // their URLs may be as people type them; the first may hold a login
	Parse Callback[Item] // for the answers to Start

	// The scheduler.
	Seen     SeenSet // nil is an exact one
	MaxPages int     // end after downloading this many, failed ones included; 0 is no limit

	// The downloader.
	Workers      int               // requests at once; 0 is 16
	PerHost      int               // requests at once to a host; 0 is 8, or no limit on loopback
	Delay        time.Duration     // between the starts of two requests to a host
	Throttle     float64           // if set, lengthen Delay so that a host has this many requests at once on average
	Timeout      time.Duration     // for each attempt, body included; 0 is 30s
	Retries      *int              // after a temporary failure; nil is 2
	IgnoreRobots bool              // obey neither robots.txt, nor a short Retry-After for a whole host
	Middleware   []Middleware      // a request passes them in order
	Transport    http.RoundTripper // nil is the network
	Download     Download          // if set, takes the place of the client, its retries and its redirects

	// The spider.
	Parsers     int      // callbacks at once; 0 is one for each core
	Sites       []string // where links may lead besides the start sites; "*" is anywhere
	Filters     []Filter // a link must pass them all
	MaxDepth    *int     // links from the start, by the shortest path; nil is no limit
	SeeFailures bool     // give failed pages to their callbacks, in place of reporting them

	// The pipeline.
	Stages  []Stage[Item] // an item passes them in order
	Savers  int           // pages whose items are in the stages at once; 0 is 1
	Stores  []Store[Item] // each gets the items that pass the stages; Run closes them
	Backlog int           // downloads pause while this many pages await callbacks and stages; 0 is Workers+Parsers+Savers

	Report   func(Failure) // is called for each failure as it happens, one at a time; nil logs it
	Progress func(Result)  // if set, is called each second with the result so far
}

// Run crawls until nothing is left to do, ctx is cancelled or a store fails.
// Whichever it is, the pages that had arrived still reach the stores.
//
// Its error tells of an early end, a start page that failed, an error or panic
// in the spider's own code, or too few items to replace an earlier run's. After
// any of these the stores keep the earlier items. Other failed pages are only in
// the result.
func (s Spider[Item]) Run(ctx context.Context) (Result, error) {
	earlier, err := openAll(s.Stores)
	if err != nil {
		return Result{}, err
	}
	login, badField := s.prepare()
	sites, badSite := newSites(s.Start, s.Sites)
	if err := cmp.Or(badField, badSite); err != nil {
		return Result{}, errors.Join(err, closeAll(s.Stores, false))
	}
	client := web.NewClient(web.Options{
		Timeout: s.Timeout, Conns: s.Workers, Polite: !s.IgnoreRobots, AnyType: true,
		Login: login, Transport: s.Transport,
	})
	defer client.Close()
	s.Download = s.chain(client)

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	e := &engine[Item]{Spider: s, sites: sites, scheduler: newScheduler(&s), began: time.Now()}
	flush := e.startStores(stop)
	if s.Progress != nil {
		e.ticks = time.Tick(time.Second)
	}
	for _, req := range s.Start {
		e.scheduler.add(nil, &task[Item]{Request: req, callback: s.Parse, start: true})
	}
	e.run(ctx)
	stopped := context.Cause(ctx)

	e.reportDeadEnds()
	err = flush()
	if errors.Is(err, stopped) {
		stopped = nil // a store's error stopped the crawl: report it only once
	}
	err = errors.Join(stopped, err, e.result.err())
	if err == nil {
		err = e.checkSize(earlier)
	}
	err = errors.Join(err, closeAll(s.Stores, err == nil))
	return e.snapshot(), err
}

// prepare checks s, fills in its defaults and cleans its URLs.
func (s *Spider[Item]) prepare() (login weburl.Login, err error) {
	s.Retries = cmp.Or(s.Retries, new(2))
	for name, negative := range map[string]bool{
		"Workers": s.Workers < 0, "PerHost": s.PerHost < 0, "Delay": s.Delay < 0, "Throttle": s.Throttle < 0,
		"Timeout": s.Timeout < 0, "Retries": *s.Retries < 0, "Parsers": s.Parsers < 0, "Savers": s.Savers < 0,
		"Backlog": s.Backlog < 0, "MaxPages": s.MaxPages < 0, "MaxDepth": s.MaxDepth != nil && *s.MaxDepth < 0,
	} {
		if negative {
			return login, fmt.Errorf("the spider's %s is negative", name)
		}
	}
	if len(s.Start) == 0 || s.Parse == nil {
		return login, errors.New("a spider needs Start and Parse")
	}
	if s.Seen != nil && s.MaxDepth != nil {
		return login, errors.New("the spider's Seen does not go with MaxDepth, which keeps an exact record of every link")
	}
	s.Workers, s.Timeout = cmp.Or(s.Workers, 16), cmp.Or(s.Timeout, 30*time.Second)
	s.Parsers, s.Savers = cmp.Or(s.Parsers, runtime.GOMAXPROCS(0)), cmp.Or(s.Savers, 1)
	s.Backlog = cmp.Or(s.Backlog, s.Workers+s.Parsers+s.Savers)
	if s.Report == nil {
		s.Report = func(f Failure) { log.Print(f) }
	}

	s.Start = slices.Clone(s.Start)
	for i, req := range s.Start {
		url, own, err := weburl.ParseTyped(req.URL)
		switch {
		case err != nil:
			return login, fmt.Errorf("start URL %d: %w", i+1, err)
		case i == 0:
			login = own
		case !own.IsZero():
			return login, fmt.Errorf("start URL %d: only the first may hold a login; give the others an Authorization header", i+1)
		}
		s.Start[i].URL, s.Start[i].Method = url, strings.ToUpper(req.Method)
	}
	return login, nil
}
