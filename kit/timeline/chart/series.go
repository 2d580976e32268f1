package chart

import (
	"time"

	"example.com/spiderlab/kit/timeline"
)

// A Series counts how many spans are open, on average, in each of a number of
// equal slices of the run. Adding a span takes the same time however long it is.
type Series struct {
	scale float64   // slices per nanosecond
	rises []float64 // how much the count changes from each slice to the next
}

// NewSeries returns a series with no spans in it.
func (c *Chart) NewSeries(slices int) Series {
	return Series{float64(slices) / float64(c.End), make([]float64, slices+2)}
}

// Add counts a span.
func (s Series) Add(start, end time.Duration) {
	if start < end {
		s.rise(start, 1)
		s.rise(end, -1)
	}
}

// rise changes the count from t on. The slice that holds t gets only the share
// of the change that falls after t, and the next slice gets the rest.
func (s Series) rise(t time.Duration, by float64) {
	x := min(max(float64(t)*s.scale, 0), float64(len(s.rises)-2))
	i := int(x)
	late := x - float64(i)
	s.rises[i] += by * (1 - late)
	s.rises[i+1] += by * late
}

// Levels returns the count for each slice.
func (s Series) Levels() []float64 {
	levels := make([]float64, len(s.rises)-2)
	sum := 0.0
	for i := range levels {
		sum += s.rises[i]
		if sum > 1e-9 { // anything less is a rounding error
			levels[i] = sum
		}
	}
	return levels
}

// Running returns how many pages were in a step, over time. For Fetch, that is
// the requests in flight: a pause before a retry does not count.
func (c *Chart) Running(step timeline.Step, slices int) []float64 {
	s := c.NewSeries(slices)
	for p, page := range c.Pages {
		start := page.Steps[step].Start
		if step == timeline.Fetch {
			for _, pause := range c.Pauses[int32(p)] {
				s.Add(start, pause.Start)
				start = pause.End
			}
		}
		s.Add(start, page.Steps[step].End)
	}
	return s.Levels()
}

// Queued returns how many pages were ready for a step but not yet in it, over
// time. For Fetch, that is the backlog.
func (c *Chart) Queued(step timeline.Step, slices int) []float64 {
	s := c.NewSeries(slices)
	for _, page := range c.Pages {
		if ready, ok := c.readyFor(step, page); ok {
			s.Add(ready, page.Steps[step].Start)
		}
	}
	if step == timeline.Fetch && c.Summary.Stopped != "" {
		for _, parent := range c.Unfetched {
			s.Add(c.Pages[parent].Steps[timeline.Parse].End, c.End)
		}
	}
	return s.Levels()
}

// readyFor returns when the step before this one ended: for a fetch, the parse
// that found the link.
func (c *Chart) readyFor(step timeline.Step, page *timeline.Page) (time.Duration, bool) {
	var before timeline.Span
	if step != timeline.Fetch {
		before = page.Steps[step-1]
	} else if page.Parent >= 0 {
		before = c.Pages[page.Parent].Steps[timeline.Parse]
	}
	return before.End, before.Goroutine != 0
}

// Mean returns the average of levels.
func Mean(levels []float64) float64 {
	sum := 0.0
	for _, level := range levels {
		sum += level
	}
	return sum / float64(len(levels))
}
