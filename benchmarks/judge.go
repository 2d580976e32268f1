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
	cause := sharedCause(winners)
	if len(ranked) == 1 && len(r.Results) > 1 {
		cause = ": no other did the whole job"
	}
	r.Why = append(r.Why, r.subject(winners, "wins", "tie")+cause+".")
	if next, _ := leaders(rest); len(winners) == 1 && len(next) > 0 && sharedCause(next) != cause {
		r.Why = append(r.Why, r.subject(next, "is next", "tie")+sharedCause(next)+".")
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
		case res.Lost > 0 && res.Failed > 0 && r.site.Capacity > 0 && res.PeakInFlight > r.site.Capacity:
			refused = append(refused, res)
		case res.Lost > 0:
			sentences = append(sentences, fmt.Sprintf("%s loses %s.", res.entrant.short, cli.Plural(res.Lost, "page")))
		case res.Extra > 0:
			sentences = append(sentences, fmt.Sprintf("%s saves %s too many.", res.entrant.short, cli.Plural(res.Extra, "record")))
		}
	}
	if len(refused) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s pages: the server refuses requests past %d at once.",
			r.subject(refused, "loses", "lose"), r.site.Capacity))
	}
	return sentences
}

// sharedCause returns, after a colon, what bounded every crawl of a group. If
// they differ in that, it says nothing.
func sharedCause(group []*result) string {
	cause, unbounded := group[0].cause, true
	for _, res := range group {
		if res.cause != cause || cause == "" {
			return ""
		}
		unbounded = unbounded && res.Workers == 0 && res.SocketLimit == 0
	}
	if unbounded {
		return ": with no bound, " + cause
	}
	return ": " + cause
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
