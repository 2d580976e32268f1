package chart

import (
	"fmt"
	"math"
	"strings"
	"time"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/timeline"
)

// Outcome says what became of the pages.
func (c *Chart) Outcome() string {
	s := &c.Summary
	parts := []string{cli.Plural(s.Pages, "page")}
	if s.Elsewhere > 0 {
		parts[0] += fmt.Sprintf(" here and %s in other processes or runs", cli.Number(s.Elsewhere))
	} else if s.Pages < s.SitePages {
		parts[0] = fmt.Sprintf("only %s of its %s", cli.Number(s.Pages), cli.Plural(s.SitePages, "page"))
	}
	if failed := s.Failed + s.FailedElsewhere; failed > 0 {
		parts = append(parts, cli.Number(failed)+" failed")
	}
	if n := len(c.Repeated()); n > 0 {
		parts = append(parts, cli.Number(n)+" fetched more than once")
	}
	if s.Barred > 0 {
		parts = append(parts, cli.Number(s.Barred)+" barred by robots.txt")
	}
	if s.Retries > 0 {
		parts = append(parts, cli.Plural(s.Retries, "retry"))
	}
	return strings.Join(parts, ", ")
}

// Timing gives the elapsed time, and the floor if there is one.
func (c *Chart) Timing() string {
	s := &c.Summary
	if s.Floor == 0 {
		return Duration(s.Elapsed)
	}
	return fmt.Sprintf("%s (floor %s)", Duration(s.Elapsed), Duration(s.Floor))
}

// Name labels a band as a whole.
func (b *Band) Name() string {
	if b.Lanes == 1 {
		return b.Role.String()
	}
	if b.PerPage && b.Role == worker { // not the workers that -workers counts
		return cli.Plural(b.Lanes, "goroutine")
	}
	return cli.Plural(b.Lanes, b.Role.String())
}

// LaneName labels one of a band's lanes.
func (b *Band) LaneName(row int) string {
	if b.Lanes == 1 {
		return b.Role.String()
	}
	return fmt.Sprint(b.Role, " ", row+1)
}

// Percent writes a share of 1.
func Percent(share float64) string {
	if share < 0.01 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*min(share, 1))
}

// Duration writes a duration to three digits.
func Duration[D time.Duration | timeline.Millis](d D) string {
	unit := time.Duration(1)
	for time.Duration(d)/unit >= 1000 && unit < time.Second {
		unit *= 10
	}
	if time.Duration(d) >= time.Minute {
		unit = time.Second
	}
	return time.Duration(d).Round(unit).String()
}

// Ticks returns round times for the axis, from 0 on: at most n after that.
func (c *Chart) Ticks(n int) []time.Duration {
	least := float64(c.End) / float64(n)
	unit := 1.0
	for _, larger := range []time.Duration{time.Minute, time.Hour} {
		if least > float64(larger)/2 {
			unit = float64(larger)
		}
	}
	power := unit * math.Pow(10, max(0, math.Floor(math.Log10(least/unit))))
	var step time.Duration
	for _, times := range []float64{10, 5, 2, 1} {
		if times*power >= least {
			step = time.Duration(times * power)
		}
	}
	var ticks []time.Duration
	for t := time.Duration(0); t <= c.End; t += step {
		ticks = append(ticks, t)
	}
	return ticks
}
