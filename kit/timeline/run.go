// Package timeline records which goroutine did what, and when, during a crawl.
//
// The packages below it draw that: chart lays a [Run] out and says what bounded
// it, picture draws it as text or SVG, and page as a web page.
package timeline

import (
	"math"
	"strconv"
	"time"
)

// A Run is the record of one crawl. It is what -timeline writes.
type Run struct {
	Summary Summary `json:"summary"`
	Master  int64   `json:"master"` // the goroutine that called the lesson's crawl
	Pages   []*Page `json:"pages"`  // in the order that their fetches ended

	// Few pages have these, so they stand apart, by the page's index.
	Errors map[int32]string `json:"errors,omitempty"`
	Pauses map[int32][]Span `json:"pauses,omitempty"` // within its fetch: one before each retry

	// The URLs that were found but never fetched and, for each, the index of
	// the first page that linked to it.
	UnfetchedURLs []string `json:"unfetched_urls,omitzero"`
	Unfetched     []int32  `json:"unfetched,omitzero"`

	Waits []Wait `json:"waits,omitzero"` // only if the crawl stalled
}

// A Wait says where a goroutine stood when its crawl stalled.
type Wait struct {
	Goroutine int64  `json:"goroutine"`
	Place     string `json:"place"` // such as "main.go:41"
	Doing     string `json:"doing"` // such as "waiting to send"
	Code      string `json:"code"`  // that line, if the source is at hand
}

// A Summary holds a crawl's totals. It is what -json prints.
type Summary struct {
	Lesson  string `json:"lesson"`
	Site    string `json:"site"`    // a built-in site's name, or the start URL
	Workers int    `json:"workers"` // the lesson's bound on requests; 0 if it has none

	Pages   int `json:"pages"`  // records saved
	Failed  int `json:"failed"` // pages with an error
	Barred  int `json:"barred"` // URLs that robots.txt ruled out
	Retries int `json:"retries"`

	Duplicates      int `json:"duplicates,omitzero"`       // saves of a URL after its first
	Elsewhere       int `json:"pages_elsewhere,omitzero"`  // of a shared crawl, fetched by other processes or runs
	FailedElsewhere int `json:"failed_elsewhere,omitzero"` // those of them with an error
	SitePages       int `json:"site_pages,omitzero"`       // how many a built-in site has

	Elapsed Millis `json:"elapsed_ms"`
	Latency Millis `json:"latency_ms"`        // the sum of all waits for the server
	Floor   Millis `json:"floor_ms,omitzero"` // the predicted least time, for a whole built-in site

	CPU   Millis `json:"cpu_ms"` // the whole process's, a built-in site's server included
	Cores int    `json:"cores"`  // how many it could use

	PeakInFlight   int `json:"peak_in_flight"`
	PeakGoroutines int `json:"peak_goroutines"` // the lesson's own, counted now and then

	Held        Millis `json:"held_ms,omitzero"`        // the sum of all waits for a turn at the host
	PerHost     int    `json:"per_host,omitzero"`       // the limit behind those waits
	CrawlDelay  Millis `json:"crawl_delay_ms,omitzero"` // or the delay behind them
	SocketLimit int    `json:"socket_limit,omitzero"`   // the most requests at once that the system allows, if the crawl reached that
	Savers      int    `json:"savers,omitzero"`         // how many saves a slow store takes at once

	Stopped string `json:"stopped,omitzero"` // why the crawl ended early, if it did
}

// A Page holds the steps that were taken for one fetched URL.
type Page struct {
	URL    string  `json:"url"`
	Parent int32   `json:"parent"` // index of the first page that linked here, or -1
	Status int16   `json:"status"`
	Failed bool    `json:"failed"`
	Repeat bool    `json:"repeat,omitzero"` // an earlier page has the same URL
	Steps  [3]Span `json:"steps"`           // indexed by Step
}

// A Step is one of the three things that happen to a page.
type Step int

// The steps, in the order that they happen.
const (
	Fetch Step = iota
	Parse
	Save
)

func (s Step) String() string { return [...]string{"fetch", "parse", "save"}[s] }

// A Span is the time that a step took, counted from the start of the crawl.
type Span struct {
	Start     time.Duration `json:"start"`
	End       time.Duration `json:"end"`
	Goroutine int64         `json:"goroutine"` // 0 if the step never happened
}

// Took returns the span's length.
func (s Span) Took() time.Duration { return s.End - s.Start }

// Millis is a duration that JSON shows in milliseconds.
type Millis time.Duration

// MarshalJSON keeps three decimal places.
func (m Millis) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(time.Duration(m).Microseconds())/1e3, 'f', -1, 64), nil
}

// UnmarshalJSON reads a number of milliseconds.
func (m *Millis) UnmarshalJSON(text []byte) error {
	ms, err := strconv.ParseFloat(string(text), 64)
	*m = Millis(math.Round(ms * 1e6))
	return err
}
