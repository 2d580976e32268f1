// Package robots reads and applies robots.txt as RFC 9309 says, with the
// common Crawl-delay extension.
package robots

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/spiderlab/kit/web/internal/ascii"
)

// Rules are what one robots.txt asks of one crawler. The zero value allows all.
type Rules struct {
	Delay time.Duration
	rules []rule // in order of precedence
}

type rule struct {
	pattern
	text  string // as written
	allow bool
}

// Parse returns the rules of every group that names agent or, if none does, of
// every group for "*". It passes over lines that it does not understand.
func Parse(file []byte, agent string) Rules {
	var (
		ours, anyones Rules
		named         bool // some group names us
		// By the RFC only a rule ends a group's list of agents. But whoever writes
		// a Crawl-delay under each agent means each for that agent alone.
		forRules, forDelay group
	)
	text := strings.TrimPrefix(string(file), "\uFEFF")
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		var current group
		key, value := cutLine(line)
		switch key {
		case "user-agent":
			forRules.addAgent(value, agent)
			forDelay.addAgent(value, agent)
			named = named || forRules.us
		case "allow", "disallow":
			forRules.ended, forDelay.ended = true, true
			current = forRules
		case "crawl-delay":
			forDelay.ended = true
			current = forDelay
		}
		if current.us {
			ours.add(key, value)
		} else if current.anyone {
			anyones.add(key, value)
		}
	}
	if !named {
		ours = anyones
	}
	slices.SortStableFunc(ours.rules, func(a, b rule) int { return cmp.Compare(b.rank(), a.rank()) })
	return ours
}

// cutLine splits "Key: value # comment". A space may stand for the colon.
func cutLine(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	end := strings.IndexAny(line, ": \t")
	if end < 0 {
		return "", ""
	}
	value = strings.TrimPrefix(strings.TrimSpace(line[end:]), ":")
	return strings.ToLower(line[:end]), strings.TrimSpace(value)
}

// A group says whom a run of User-agent lines names.
type group struct {
	us, anyone bool
	ended      bool // the next such line starts a new group
}

func (g *group) addAgent(value, agent string) {
	if g.ended {
		*g = group{}
	}
	version := strings.TrimLeft(value, "-_"+ascii.Letters) // as in "spiderlab/1.0"
	g.us = g.us || strings.EqualFold(strings.TrimSuffix(value, version), agent)
	g.anyone = g.anyone || value == "*" || strings.HasPrefix(value, "* ")
}

func (r *Rules) add(key, value string) {
	switch key {
	case "allow", "disallow":
		if value != "" {
			r.rules = append(r.rules, rule{compile(value), value, key == "allow"})
		}
	case "crawl-delay":
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
			r.Delay = max(r.Delay, time.Duration(min(seconds, math.MaxInt32)*float64(time.Second)))
		}
	}
}

// rank is higher for the longer rule and, between equals, for Allow.
func (r rule) rank() int {
	if r.allow {
		return 2*r.length + 1
	}
	return 2 * r.length
}

// Bars reports whether a Disallow rule bars target, a URL's path and query,
// and which.
func (r Rules) Bars(target string) (rule string, barred bool) {
	if len(r.rules) == 0 || target == "/robots.txt" {
		return "", false
	}
	targets := spellings(target)
	for _, rule := range r.rules {
		if slices.ContainsFunc(targets, rule.matches) {
			return rule.text, !rule.allow
		}
	}
	return "", false
}
