package timeline

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"example.com/spiderlab/internal/goid"
)

// A Recorder is told of each step as it ends, by the goroutine that took it.
// It is safe for concurrent use.
//
// Go hides goroutine IDs, so that programs don't come to depend on them. A
// picture of goroutines is the rare fair use.
type Recorder struct {
	began  time.Time
	cpu    time.Duration // what the process had used by then
	master int64

	mu    sync.Mutex
	pages []*Page
	spare []Page // allocated in bulk, which gives the collector less to trace
	known places
}

// NewRecorder starts the clock. Its caller is the run's master.
func NewRecorder() *Recorder {
	return &Recorder{began: time.Now(), cpu: cpuTime(), master: goid.Get(), known: newPlaces()}
}

// Fetched records a fetch that began at start.
func (r *Recorder) Fetched(url string, start time.Time, status int, failed bool) {
	span := r.since(start)

	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.spare) == 0 {
		r.spare = make([]Page, 256)
	}
	page := &r.spare[0]
	r.spare = r.spare[1:]
	*page = Page{URL: url, Parent: -1, Status: int16(status), Failed: failed, Steps: [3]Span{Fetch: span}}
	h := hash(url)
	at := r.known.find(h)
	if at.hash != 0 && !at.fetched {
		page.Parent = at.index
	}
	r.known.set(at, place{h, int32(len(r.pages)), true})
	r.pages = append(r.pages, page)
}

// Parsed records a parse that began at start, and what it found.
func (r *Recorder) Parsed(url string, start time.Time, links []string) {
	r.note(Parse, url, r.since(start), links)
}

// Saved records a save that began at start.
func (r *Recorder) Saved(url string, start time.Time) {
	r.note(Save, url, r.since(start), nil)
}

func (r *Recorder) note(step Step, url string, span Span, links []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := r.known.find(hash(url))
	if !at.fetched {
		return // another process's page
	}
	r.pages[at.index].Steps[step] = span
	r.known.link(at.index, links)
}

func (r *Recorder) since(start time.Time) Span {
	end := time.Since(r.began)
	if start.IsZero() { // a request that was never sent
		return Span{end, end, goid.Get()}
	}
	return Span{start.Sub(r.began), end, goid.Get()}
}

// Progress returns how many pages are fetched, and how many URLs are known.
func (r *Recorder) Progress() (fetched, known int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.pages), r.known.used
}

// Stop returns the run, with only the elapsed and CPU time in its summary.
// Steps that end later don't change it.
func (r *Recorder) Stop() *Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	run := &Run{Master: r.master, Pages: r.pages, Summary: Summary{
		Elapsed: Millis(time.Since(r.began)),
		CPU:     Millis(cpuTime() - r.cpu),
		Cores:   min(runtime.GOMAXPROCS(0), runtime.NumCPU()),
	}}
	for _, at := range r.known.slots {
		if at.hash != 0 && !at.fetched {
			run.Unfetched = append(run.Unfetched, at.index)
		}
	}
	slices.Sort(run.Unfetched)
	r.pages, r.known = nil, newPlaces()
	return run
}
