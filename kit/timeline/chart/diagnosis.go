package chart

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/timeline"
)

// A Diagnosis says what kept a crawl from ending sooner, or what went wrong.
type Diagnosis struct {
	Cause    string // a clause without measured times, so that two runs' can be compared; "" if the crawl went wrong
	Sentence string // with the evidence
}

func boundBy(cause, format string, figures ...any) Diagnosis {
	return Diagnosis{cause, "Bound by " + fmt.Sprintf(format, figures...) + "."}
}

// saturated is the share of the run for which something must be in use to count
// as its bound. No crawl reaches 1: it starts with one page, and trails off.
const saturated = 0.7

// Diagnose returns the first diagnosis that fits. Each rule returns the zero
// Diagnosis if it does not.
//
// Whatever holds a crawl back also keeps its workers and its critical path
// waiting, so those two are blamed only when nothing else is.
func (c *Chart) Diagnose() Diagnosis {
	if fault := c.fault(); fault != "" {
		return Diagnosis{Sentence: fault}
	}
	return cmp.Or(c.byRefusals(), c.byPoliteness(), c.byCPU(), c.bySockets(), c.byStages(), c.bySaves(saturated),
		c.byFailures(), c.byScarceCPU(), c.bySchedule())
}

// share returns the part of the run's time that d would fill if it were divided
// among n goroutines.
func (c *Chart) share(d time.Duration, n int) float64 {
	return float64(d) / float64(c.End) / float64(max(n, 1))
}

func refused(page *timeline.Page) bool {
	return page.Status == http.StatusTooManyRequests || page.Status == http.StatusServiceUnavailable
}

func (c *Chart) byRefusals() Diagnosis {
	n := 0
	for _, page := range c.Pages {
		if refused(page) {
			n++
		}
	}
	if n*10 < len(c.Pages) {
		return Diagnosis{}
	}
	return boundBy("the server refuses requests", "the server: it refused %s of %s, with up to %s at once",
		cli.Number(n), cli.Plural(len(c.Pages), "page"), cli.Plural(c.Summary.PeakInFlight, "request"))
}

const polite = "requests wait for their turn at the host"

func (c *Chart) byPoliteness() Diagnosis {
	s := &c.Summary
	gaps := time.Duration(len(c.Pages) + s.Retries - 1) // between two requests
	switch {
	case c.share(time.Duration(s.Held), 1) < 0.05: // too little to matter
	case c.share(gaps*time.Duration(s.CrawlDelay), 1) >= 0.5:
		return boundBy(polite, "politeness: the Crawl-delay in robots.txt allows one request every %s, however many workers there are",
			Duration(s.CrawlDelay))
	case c.heldTo(s.PerHost):
		return boundBy(polite, "politeness: -per-host allows %s at once, and the rest waited %s in all for a turn",
			cli.Plural(s.PerHost, "request"), Duration(s.Held))
	}
	return Diagnosis{}
}

// heldTo reports whether a limit on requests at once, other than the lesson's
// own, was reached and accounts for half of the run.
func (c *Chart) heldTo(limit int) bool {
	s := &c.Summary
	return limit > 0 && limit == s.PeakInFlight && limit != s.Workers && c.share(time.Duration(s.Latency), limit) >= 0.5
}

func (c *Chart) bySockets() Diagnosis {
	if !c.heldTo(c.Summary.SocketLimit) {
		return Diagnosis{}
	}
	allows := "allows only " + cli.Plural(c.Summary.SocketLimit, "request") + " at once"
	return boundBy("the limit on open files or ports (ulimit -n) "+allows, "the limit on open files or ports (ulimit -n): it %s", allows)
}

const computing = "the time goes on computing, not on waiting"

// cpuUsed returns how many cores the crawl could use, and the share of them that it did.
func (c *Chart) cpuUsed() (cores int, used float64) {
	cores = min(c.Summary.Cores, max(c.Summary.PeakInFlight, 1))
	return cores, c.share(time.Duration(c.Summary.CPU), cores)
}

func (c *Chart) byCPU() Diagnosis {
	s := &c.Summary
	switch cores, used := c.cpuUsed(); {
	case used < saturated:
		return Diagnosis{}
	case cores < s.Cores:
		return boundBy(computing, "the CPU, %s at a time: the process computed for %s, which kept %.1f of %d cores busy",
			cli.Plural(cores, "page"), Duration(s.CPU), used*float64(cores), s.Cores)
	default:
		return boundBy(computing, "the CPU: the process computed for %s, which kept %s %s busy, so more requests at once would not help",
			Duration(s.CPU), cli.Plural(cores, "core"), Percent(used))
	}
}

// byScarceCPU is for when other programs leave the crawl too little CPU to look
// busy. The floor of a whole built-in site shows that its waits were not the
// server's doing.
func (c *Chart) byScarceCPU() Diagnosis {
	s := &c.Summary
	cores, used := c.cpuUsed()
	predicted := s.SitePages > 0 && s.Pages == s.SitePages
	if !predicted || used < 0.1 || used < 2*c.share(time.Duration(s.Floor), 1) || c.storeUsed() > 0.3 {
		return Diagnosis{}
	}
	return boundBy(computing, "the CPU: there was little else to wait for, yet the process got only %s of %s, so other programs may have had the rest",
		Percent(used), cli.Plural(cores, "core"))
}

// byStages is for a pipeline in which no one stage is to blame.
func (c *Chart) byStages() Diagnosis {
	var limits []string
	var last timeline.Step
	for _, stage := range c.Stages() {
		if stage.Bottleneck {
			who := [...]string{"the fetchers", "the parsers", "the store"}[stage.Step]
			limits, last = append(limits, fmt.Sprintf("%s (%s busy)", who, Percent(stage.Busy))), stage.Step
		}
	}
	if len(limits) < 2 {
		return Diagnosis{}
	}
	return boundBy(fmt.Sprintf("fetching goes on while pages are %sd", last),
		"%s alike: widening only one would not help", strings.Join(limits, " and "))
}

// storeUsed returns how full the store was, on average. A save's span includes
// its wait for the store, so no more count at once than the store takes.
func (c *Chart) storeUsed() float64 {
	capacity := float64(max(c.Summary.Savers, 1))
	levels := c.Running(timeline.Save, 200)
	for i := range levels {
		levels[i] = min(levels[i], capacity)
	}
	return Mean(levels) / capacity
}

// bySaves blames the saves if they filled at least that share of the run.
func (c *Chart) bySaves(threshold float64) Diagnosis {
	capacity, saving := max(c.Summary.Savers, 1), c.share(c.Busy[timeline.Save], 1)
	if saving < threshold {
		return Diagnosis{}
	}
	savers := slices.DeleteFunc(slices.Clone(c.Bands), func(b *Band) bool { return b.Count[timeline.Save] == 0 })
	if role := savers[0].Role; len(savers) == 1 && savers[0].Lanes == 1 && (capacity > 1 || role == master) {
		who, though := "the master's saves", ""
		if role != master {
			who = "having only one " + role.String()
		}
		if capacity > 1 {
			though = fmt.Sprintf(", though the store takes %d at once", capacity)
		}
		return boundBy("pages are saved one at a time", "%s: it spent %s of the time saving, one page at a time%s", who, Percent(saving), though)
	}
	if used, saves := c.storeUsed(), cli.Plural(capacity, "save"); used >= threshold {
		return boundBy("the store takes only "+saves+" at once", "the store: it takes %s at once, and was %s full", saves, Percent(used))
	}
	return Diagnosis{}
}

func (c *Chart) byFailures() Diagnosis {
	s, fetching := &c.Summary, c.Busy[timeline.Fetch]
	var lost, longest, pauses time.Duration
	broken := 0
	for _, page := range c.Pages {
		if page.Failed && (page.Status/100 != 4 || refused(page)) { // a 404 is not the server's failure
			took := page.Steps[timeline.Fetch].Took()
			broken, lost, longest = broken+1, lost+took, max(longest, took)
		}
	}
	var what []string
	if s.Retries > 0 {
		what = append(what, cli.Plural(s.Retries, "retry"))
		pauses = fetching - time.Duration(s.Latency) // a fetch's span includes the pauses between its attempts
	}
	if broken > 0 {
		what = append(what, cli.Plural(broken, "broken page"))
	}
	// Pauses count double, since an attempt was wasted before each.
	if max(2*pauses, lost) <= fetching/2 && c.share(longest, 1) < 0.5 {
		return Diagnosis{}
	}
	return boundBy("stalls and retries add to the waiting", "the server's failures: %s cost at least %s of the %s spent fetching",
		strings.Join(what, " and "), Duration(max(lost, pauses)), Duration(fetching))
}

// bySchedule chooses between the two halves of the floor: the critical path,
// and the work divided by the workers.
func (c *Chart) bySchedule() Diagnosis {
	s := &c.Summary
	pages, took := c.CriticalPath()
	path := c.share(took, 1)

	var work, saves time.Duration // of the goroutines that fetch
	role := worker
	for _, b := range c.Bands {
		if b.Count[timeline.Fetch] > 0 {
			work, saves, role = work+b.Total(), saves+b.Busy[timeline.Save], b.Role
		}
	}
	width := max(s.PeakInFlight, 1)
	if saves > 0 || s.Retries > 0 { // a worker can then be busy with no request out
		width = max(width, min(s.Workers, len(c.Lanes)))
	}
	busy, waiting := c.share(work, width), Percent(c.share(c.Busy[timeline.Fetch], width))
	cause, spent := fmt.Sprint(width, " workers share the waiting"), waiting+" of the time waiting for the server"
	if saving := c.share(saves, width); saving >= 0.1 {
		cause, spent = "a worker that is saving is not fetching", spent+", and "+Percent(saving)+" saving"
	}

	const chain = "only the slowest chain of links takes time"
	switch {
	case max(path, busy) < 0.4 && c.share(time.Duration(s.Held), width) >= 0.4:
		return boundBy(polite, "politeness: requests waited %s in all for a turn, as the server asked", Duration(s.Held))
	case max(path, busy) < 0.4:
		return cmp.Or(c.bySaves(0.4), boundBy("most of the time passes between the steps",
			"something between the steps, such as a lock, a sleep or a busy machine: fetches filled only %s of the time", waiting))
	case path >= min(busy, 0.9) && len(pages) == 1:
		return boundBy(chain, "the critical path: the start page alone took %s", Duration(took))
	case path >= min(busy, 0.9):
		return boundBy(chain, "the critical path: a chain of %s, each found on the one before, took %s, however many workers there are",
			cli.Plural(len(pages), "page"), Duration(took))
	case width == 1:
		return boundBy("one request waits at a time", "doing one thing at a time: it spent %s", spent)
	case width != s.Workers:
		return boundBy(fmt.Sprint("at most ", width, " requests wait at once"), "having only %s at once: they spent %s", cli.Plural(width, "request"), spent)
	}
	return boundBy(cause, "the %ss: all %d spent %s", role, width, spent)
}
