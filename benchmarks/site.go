package main

import (
	"time"

	"example.com/spiderlab/fakeserver/site"
)

// A raceSite is a site to race on, with what can be known of it beforehand.
type raceSite struct {
	*site.Site
	site.Prediction
	options site.Options
	healthy int // pages that a correct crawl saves without an error
}

func newRaceSite(o site.Options) (*raceSite, error) {
	built, err := site.New(o)
	if err != nil {
		return nil, err
	}
	s := &raceSite{Site: built, Prediction: built.Predict(), options: o}
	for _, n := range s.Reachable {
		if fault := s.Page(n).Fault; fault != site.Broken && fault != site.Missing {
			s.healthy++
		}
	}
	return s, nil
}

// estimatedCPU guesses, on the high side, the CPU time to serve and crawl the site.
func (s *raceSite) estimatedCPU() time.Duration {
	return time.Duration(len(s.Reachable)) * (200*time.Microsecond + 2*time.Duration(s.Padding))
}

// limit is the time after which a lesson is taken to hang: well past what it
// takes to do one thing at a time on a slow machine.
func (s *raceSite) limit() time.Duration {
	saves := s.Store.Time * time.Duration(len(s.Reachable))
	return minLimit + (s.Work+saves)*5/4 + 20*s.estimatedCPU()
}
