package chart

import (
	"fmt"
	"slices"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/timeline"
)

// A Stage is a step that has goroutines of its own, and a queue before them.
type Stage struct {
	Step       timeline.Step
	Band       *Band
	Busy       float64 // the share of its goroutines' time
	Bottleneck bool
	rate       float64 // pages a second
}

// Stages returns the stages of a pipeline, or nil if the run was none.
func (c *Chart) Stages() []Stage {
	var stages []Stage
	busiest := 0.0
	for _, b := range c.Bands {
		if step := slices.Index(specialists[:], b.Role); step >= 0 && !b.PerPage {
			busy := c.share(b.Total(), b.Lanes)
			busiest = max(busiest, busy)
			stages = append(stages, Stage{Step: timeline.Step(step), Band: b, Busy: busy, rate: float64(b.Count[step]) / c.End.Seconds()})
		}
	}
	if len(stages) < 2 {
		return nil
	}
	// Stages within a few points of each other are bottlenecks together.
	for i := range stages {
		stages[i].Bottleneck = busiest >= saturated && stages[i].Busy >= busiest-0.05
	}
	return stages
}

// Throughput says how fast the stage went, and how fast it would go if it never idled.
func (s Stage) Throughput() string {
	format := func(rate float64) string {
		switch {
		case rate >= 1e6:
			return "over 1M"
		case rate < 10:
			return fmt.Sprintf("%.2g", rate)
		}
		return cli.Number(int(rate + 0.5))
	}
	return fmt.Sprintf("%s of %s pages/s", format(s.rate), format(s.rate/max(s.Busy, 1e-9)))
}
