package timeline

import (
	"runtime"
	"sync"
	"time"

	"example.com/spiderlab/internal/goid"
)

// A Recorder is told of each step as it ends, by the goroutine that took it.
// It is safe for concurrent use.
type Recorder struct {
	began time.Time

	mu      sync.Mutex
	run     Run
	spare   []Page // yet to be used; allocated in bulk, which is less work for the garbage collector
	known   urlTable
	earlier map[int32]int32 // from a repeated fetch to the one before it, by index
	stopped bool
}

// NewRecorder starts the clock. Its caller is the run's master.
func NewRecorder() *Recorder {
	return &Recorder{
		began:   time.Now(),
		run:     Run{Master: goid.Get(), Errors: map[int32]string{}, Pauses: map[int32][]Span{}},
		known:   urlTable{slots: make([]entry, 16)},
		earlier: map[int32]int32{},
	}
}

// Fetched records a fetch that began at start. Each of pauses is the time from
// a failed attempt to the next.
func (r *Recorder) Fetched(url string, start time.Time, status int, err error, pauses [][2]time.Time) {
	span := r.since(start)
	r.update(url, func(slot *entry) {
		index := int32(len(r.run.Pages))
		if len(r.spare) == 0 {
			r.spare = make([]Page, min(4+index, 256))
		}
		page := &r.spare[0]
		r.spare = r.spare[1:]
		*page = Page{
			URL: url, Parent: r.known.takeLink(slot), Status: int16(status), Failed: err != nil, Repeat: slot.fetched,
			Steps: [3]Span{Fetch: span},
		}
		r.run.Pages = append(r.run.Pages, page)
		if err != nil {
			r.run.Errors[index] = err.Error()
		}
		for _, p := range pauses {
			r.run.Pauses[index] = append(r.run.Pauses[index], Span{p[0].Sub(r.began), p[1].Sub(r.began), span.Goroutine})
		}
		if slot.fetched {
			r.earlier[index] = slot.index
		}
		r.known.set(slot, entry{hash: hash(url), index: index, fetched: true, saved: slot.saved})
	})
}

// Barred records that robots.txt rules a URL out, so that it is not listed as unfetched.
func (r *Recorder) Barred(url string) {
	r.update(url, func(slot *entry) { r.known.takeLink(slot) })
}

// Parsed records a parse that began at start, and what it found.
func (r *Recorder) Parsed(url string, start time.Time, links []string) {
	span := r.since(start)
	r.update(url, func(slot *entry) {
		if slot.fetched { // else it is another process's page
			r.known.addLinks(r.addStep(slot.index, Parse, span), links)
		}
	})
}

// Saved records a save that began at start.
func (r *Recorder) Saved(url string, start time.Time) {
	span := r.since(start)
	r.update(url, func(slot *entry) {
		if slot.saved {
			r.run.Summary.Duplicates++
		}
		if slot.fetched {
			slot.saved = true
			r.addStep(slot.index, Save, span)
		}
	})
}

// update calls f with the URL's slot and the lock held, unless the run has stopped.
func (r *Recorder) update(url string, f func(*entry)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.stopped {
		f(r.known.find(hash(url)))
	}
}

// addStep gives a step to the page at index or, if that has had it, to an
// earlier fetch of the same URL. It returns the index of the one that it chose.
func (r *Recorder) addStep(index int32, step Step, span Span) int32 {
	for r.run.Pages[index].Repeat && r.run.Pages[index].Steps[step].Goroutine != 0 {
		index = r.earlier[index]
	}
	r.run.Pages[index].Steps[step] = span
	return index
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
	return len(r.run.Pages), r.known.used
}

// Stop returns the run. Of its summary, only Elapsed, Cores and Duplicates are
// filled in. Steps that end later don't change it.
func (r *Recorder) Stop() *Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
	run := r.run
	run.Summary.Elapsed, run.Summary.Cores = Millis(time.Since(r.began)), min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	for _, l := range r.known.links {
		if l.url != "" {
			run.Unfetched, run.UnfetchedURLs = append(run.Unfetched, l.parent), append(run.UnfetchedURLs, l.url)
		}
	}
	r.known.slots, r.known.links = nil, nil // drawing the run needs the memory
	return &run
}
