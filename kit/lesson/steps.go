package lesson

import (
	"runtime/trace"
	"sync/atomic"

	"example.com/spiderlab/kit/lesson/internal/tracing"
	"example.com/spiderlab/kit/timeline"
)

// steps counts a job's fetches, parses and saves, and marks them for -trace.
type steps struct {
	begun, running, peak atomic.Int64
	trace                tracing.Pages
}

func (s *steps) begin(step timeline.Step, url string) *trace.Region {
	s.begun.Add(1)
	running := s.running.Add(1)
	for peak := s.peak.Load(); running > peak && !s.peak.CompareAndSwap(peak, running); {
		peak = s.peak.Load()
	}
	return s.trace.StartStep(step.String(), url)
}

func (s *steps) end(region *trace.Region) {
	region.End()
	s.running.Add(-1)
}
