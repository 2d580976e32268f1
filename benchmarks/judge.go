package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/spiderlab/internal/cli"
)

// ties reports whether a time is too close to the best one to call.
func ties(d, best time.Duration) bool { return d <= best+max(best/10, 5*time.Millisecond) }

// judge names the winners and says why. Every word of that comes from the
// results, none from the name of a site or a lesson.
func (r *race) judge() {
	ranked := slices.DeleteFunc(r.finishers(), func(res *result) bool { return !res.correct() })
	if i := slices.IndexFunc(ranked, func(res *result) bool { return res.entrant.fixedBound == 1 }); i >= 0 {
		for _, res := range ranked {
			res.SpeedUp = float64(ranked[i].Elapsed) / float64(max(res.Elapsed, 1))
		}
	}
	slices.SortStableFunc(ranked, func(a, b *result) int { return cmp.Compare(a.Elapsed, b.Elapsed) })

	r.Why = r.faults()
	winners, rest := leaders(ranked)
	for _, res := range winners {
		res.Wins = true
	}
	if len(winners) == 0 {
		return
	}
	cause := r.cause(winners)
	if len(ranked) == 1 && len(r.Results) > 1 {
		cause = ": no other did the whole job"
	}
	r.Why = append(r.Why, r.subject(winners, "wins", "tie")+cause+".")
	if next, _ := leaders(rest); len(winners) == 1 && len(next) > 0 && r.cause(next) != cause {
		r.Why = append(r.Why, r.subject(next, "is next", "tie")+r.cause(next)+".")
	}
}

// leaders splits a ranking after the last result that ties with the first.
func leaders(ranked []*result) (first, rest []*result) {
	n := 0
	for n < len(ranked) && ties(ranked[n].Time(), ranked[0].Time()) {
		n++
	}
	return ranked[:n], ranked[n:]
}

// faults returns a sentence for each way in which lessons got the job wrong.
func (r *race) faults() []string {
	sentences := []string{}
	var refused []*result
	for _, res := range r.finishers() {
		switch {
		case res.Lost > 0 && res.Failed > 0 && r.track.Capacity > 0 && res.PeakInFlight > r.track.Capacity:
			refused = append(refused, res)
		case res.Lost > 0:
			sentences = append(sentences, fmt.Sprintf("%s loses %s.", res.entrant.short, cli.Plural(res.Lost, "page")))
		case res.Extra > 0:
			sentences = append(sentences, fmt.Sprintf("%s saves %s too many.", res.entrant.short, cli.Plural(res.Extra, "record")))
		}
	}
	if len(refused) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s pages: the server refuses requests past %d at once.",
			r.subject(refused, "loses", "lose"), r.track.Capacity))
	}
	return sentences
}

// cause returns, after a colon, the first cause that fits all of a group's
// times. If none does, it says nothing.
func (r *race) cause(group []*result) string {
	t := r.track
	near := func(res *result, limit time.Duration) bool { return limit > 0 && res.Time() <= limit*3/2 }
	// shared is the time of fetches and saves that were dealt out among the workers.
	shared := func(res *result, saves time.Duration) time.Duration {
		if res.Workers == 0 {
			return 0
		}
		return (t.Work + saves) / time.Duration(res.Workers)
	}
	saves := t.Store.Time * time.Duration(r.Pages)
	sharing := fmt.Sprintf("%d workers share the waiting", r.Workers)
	if r.Workers == 1 || group[0].Workers == 1 {
		sharing = "one request waits at a time"
	}
	causes := []struct {
		text string
		fits func(*result) bool
	}{
		{"fetching goes on while pages are saved", func(res *result) bool {
			return saves > 0 && res.Time() < shared(res, saves)*9/10
		}},
		{fmt.Sprintf("the store takes only %d saves at once", t.Store.Capacity), func(res *result) bool {
			return near(res, t.Saving) && t.Saving >= time.Duration(res.Floor)
		}},
		{"a worker that is saving is not fetching", func(res *result) bool {
			return saves > 0 && near(res, shared(res, saves))
		}},
		{"pages are saved one at a time", func(res *result) bool {
			return near(res, saves) && res.Time() >= saves && !near(res, time.Duration(res.Floor))
		}},
		{"with no bound, only the slowest chain of links takes time", func(res *result) bool {
			return res.Workers == 0 && near(res, t.Path)
		}},
		{"the slowest chain of links sets the time", func(res *result) bool {
			return near(res, t.Path) && t.Path >= shared(res, 0)
		}},
		{sharing, func(res *result) bool {
			return res.Workers == group[0].Workers && shared(res, 0) > 0 && near(res, max(t.Path, shared(res, 0)))
		}},
		{"the time goes on computing, not on waiting", func(res *result) bool {
			return t.Work == 0 && res.Retries == 0 || res.Usage.CPU > res.Time()/2
		}},
		{"with no bound, no request waits for a free worker", func(res *result) bool { return res.Workers == 0 && saves == 0 }},
		{"stalls and retries add to the waiting", func(res *result) bool { return res.Retries > 0 }},
		{"the workers and the slowest chain of links both add time", func(res *result) bool {
			return res.Workers > 0 && res.Time() <= t.Ceiling(res.Workers)*11/10
		}},
	}
	for _, cause := range causes {
		if !slices.ContainsFunc(group, func(res *result) bool { return !cause.fits(res) }) {
			return ": " + cause.text
		}
	}
	return ""
}

// subject names a group in the table's order, and adds the verb that agrees.
func (r *race) subject(group []*result, singular, plural string) string {
	var names []string
	for _, res := range r.Results {
		if slices.Contains(group, res) {
			names = append(names, res.entrant.short)
		}
	}
	switch last := len(names) - 1; {
	case last == 0:
		return names[0] + " " + singular
	case len(names) == len(r.Results):
		return "All " + plural
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last] + " " + plural
	}
}
