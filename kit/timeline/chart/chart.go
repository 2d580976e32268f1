// Package chart lays a run out for drawing, and says what bounded it. The text,
// the SVG, the web pages and the race's verdicts all start from a [Chart].
package chart

import (
	"cmp"
	"slices"
	"time"

	"example.com/spiderlab/kit/timeline"
)

// A Chart has a lane for each goroutine that took a step, and the lanes in
// bands by role.
type Chart struct {
	*timeline.Run
	End    time.Duration // of the time axis; never 0
	Bands  []*Band       // from top to bottom
	Lanes  []Lane
	LaneOf [][3]int32       // by page and step, an index into Lanes, or -1
	Busy   [3]time.Duration // the sum of each step's spans

	lastStep time.Duration // when the last step ended
}

// A Role is what a goroutine turned out to be for.
type Role uint8

const (
	master Role = iota
	worker
	fetcher
	parser
	saver
)

// specialists are the roles of goroutines that take only one kind of step.
var specialists = [...]Role{timeline.Fetch: fetcher, timeline.Parse: parser, timeline.Save: saver}

func (r Role) String() string {
	return [...]string{"master", "worker", "fetcher", "parser", "saver"}[r]
}

// A Lane is one goroutine's line in the chart.
type Lane struct {
	Goroutine int64
	start     time.Duration // of its first step
	Row       int32         // within its band
	Role      Role
}

// A Band is the lanes of one role.
type Band struct {
	Role    Role
	Lanes   int
	Busy    [3]time.Duration // the sum of each step's spans
	Count   [3]int           // and their number
	PerPage bool             // a goroutine for each page, not a few that last
}

// Total returns the time that the band's goroutines spent in any step.
func (b *Band) Total() time.Duration { return b.Busy[0] + b.Busy[1] + b.Busy[2] }

// New lays a run out.
func New(r *timeline.Run) *Chart {
	c := &Chart{Run: r, LaneOf: make([][3]int32, len(r.Pages))}
	c.findLanes()

	var bands [saver + 1]Band
	for _, l := range c.lanesByStart() {
		l.Row = int32(bands[l.Role].Lanes)
		bands[l.Role].Lanes++
	}
	c.EachSpan(nil, func(_ *timeline.Page, step timeline.Step, span timeline.Span, l *Lane) {
		bands[l.Role].Busy[step] += span.Took()
		bands[l.Role].Count[step]++
		c.Busy[step] += span.Took()
		c.lastStep = max(c.lastStep, span.End)
	})
	c.End = max(time.Duration(r.Summary.Elapsed), c.lastStep, 1)
	if r.Waits != nil && c.lastStep > 0 { // show only the start of a stall, which may be far longer than the crawl
		c.End = min(c.End, c.lastStep*3/2)
	}
	for role, b := range bands {
		if b.Lanes > 0 {
			b.Role = Role(role)
			// A pool with a worker to spare for each page is still a pool.
			b.PerPage = b.Lanes > max(r.Summary.Workers, 1) && b.Lanes == slices.Max(b.Count[:])
			c.Bands = append(c.Bands, &b)
		}
	}
	return c
}

// findLanes fills in Lanes, but for their rows, and LaneOf.
func (c *Chart) findLanes() {
	index := map[int64]int32{}
	for p, page := range c.Pages {
		c.LaneOf[p] = [3]int32{-1, -1, -1}
		for step, span := range &page.Steps {
			if span.Goroutine == 0 {
				continue
			}
			i, known := index[span.Goroutine]
			if !known {
				i = int32(len(c.Lanes))
				index[span.Goroutine] = i
				c.Lanes = append(c.Lanes, Lane{Goroutine: span.Goroutine, start: span.Start, Role: specialists[step]})
			} else if c.Lanes[i].Role != specialists[step] {
				c.Lanes[i].Role = worker
			}
			c.LaneOf[p][step] = i
		}
	}
	if i, ok := index[c.Master]; ok {
		c.Lanes[i].Role = master
	}
}

// lanesByStart lists the lanes by when they began. If there are more than a
// picture can tell apart, it saves the sort and leaves them as they were found.
func (c *Chart) lanesByStart() []*Lane {
	lanes := make([]*Lane, len(c.Lanes))
	for i := range lanes {
		lanes[i] = &c.Lanes[i]
	}
	if len(lanes) <= 1000 {
		slices.SortStableFunc(lanes, func(a, b *Lane) int { return cmp.Compare(a.start, b.start) })
	}
	return lanes
}

// EachSpan calls f for every step that happened in a band or, if that is nil, in any.
func (c *Chart) EachSpan(b *Band, f func(*timeline.Page, timeline.Step, timeline.Span, *Lane)) {
	for p, page := range c.Pages {
		for step, i := range c.LaneOf[p] {
			if i >= 0 && (b == nil || c.Lanes[i].Role == b.Role) {
				f(page, timeline.Step(step), page.Steps[step], &c.Lanes[i])
			}
		}
	}
}

// CriticalPath returns the chain of links, from the start page on, whose pages
// took longest to fetch and parse. No page of it could start until the one
// before was parsed, however many workers were free.
func (c *Chart) CriticalPath() (pages []int32, took time.Duration) {
	upTo := make([]time.Duration, len(c.Pages))
	last := int32(-1)
	for p, page := range c.Pages {
		upTo[p] = page.Steps[timeline.Fetch].Took() + page.Steps[timeline.Parse].Took()
		if page.Parent >= 0 {
			upTo[p] += upTo[page.Parent] // a parent comes before its children
		}
		if upTo[p] >= took {
			last, took = int32(p), upTo[p]
		}
	}
	for ; last >= 0; last = c.Pages[last].Parent {
		pages = append(pages, last)
	}
	slices.Reverse(pages)
	return pages, took
}
