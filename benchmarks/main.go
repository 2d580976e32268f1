// Benchmarks builds the lessons, races them on the built-in sites, and says who
// won and why. docs/benchmarks.md explains the tables.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"example.com/spiderlab/benchmarks/internal/report"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/internal/outfile"
	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/tools/course"
)

type options struct {
	sites            []*raceSite
	workers, count   int
	all, sweep, json bool
	matrix           bool // -site all
	html             string
}

func main() {
	o, err := parseFlags()
	if err != nil {
		cli.Refuse(err)
	}
	proc.Main(o.run)
}

func parseFlags() (*options, error) {
	o := &options{workers: 10, count: 1}
	sites := site.Named("default,wide,slowstore")
	sites.Flags()
	flag.Lookup("site").Usage = "race on these `sites`, with commas between them, or on all:\n" + strings.Join(site.Names(), ", ")
	cli.Count(&o.workers, "workers", 1, 10_000, "let the bounded lessons make `N` requests at once")
	cli.Count(&o.count, "count", 1, 1000, "run each crawl `N` times, and show the median and the spread")
	flag.BoolVar(&o.all, "all", false, "include lessons 07 to 09, which need more libraries")
	flag.BoolVar(&o.sweep, "sweep", false, "plot time against workers, from 1 to 128 or to -workers")
	flag.BoolVar(&o.json, "json", false, "print the figures as JSON, in place of the tables")
	flag.StringVar(&o.html, "html", "", "also write a web page that replays the races to this `file`")
	cli.Parse("Builds the lessons, races them on built-in sites, and says who won and why.")

	if cli.Given("html") && (o.html == "" || strings.HasPrefix(o.html, "-")) {
		return nil, fmt.Errorf("-html needs a file's name, not %q", o.html)
	}
	if o.sweep && !cli.Given("site") {
		sites.Name = "default"
	}
	if o.sweep && !cli.Given("workers") {
		o.workers = 128
	}
	names := strings.Split(strings.ToLower(sites.Name), ",")
	o.matrix = strings.EqualFold(sites.Name, "all")
	if o.matrix {
		names = site.Names()
	}
	for _, name := range names {
		sites.Name = strings.TrimSpace(name)
		s, err := newRaceSite(sites)
		if err != nil {
			return nil, fmt.Errorf("-site %q: %w, or all", name, err)
		}
		o.sites = append(o.sites, s)
	}
	return o, nil
}

func (o *options) run(ctx context.Context, tmp string) (_ string, err error) {
	defer report.Progress("")
	var html *outfile.File
	if o.html != "" { // opened now, so that a wrong name shows before the races
		if html, err = outfile.Open(o.html); err != nil {
			return "", fmt.Errorf("-html: %w", err)
		}
		defer func() { err = errors.Join(err, html.Close()) }()
	}
	report.Progress("Getting the lessons ready...")
	lessons, err := course.Find(ctx, tmp, func(name string) bool { return o.all || course.Core(name) })
	if err != nil {
		return "", err
	}
	races := o.plan(enter(ctx, lessons))
	runAll(ctx, races, o.count, html != nil)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}

	output, err := o.format(races)
	if err == nil && html != nil {
		err = writeHTML(html, races)
	}
	if err == nil && !slices.ContainsFunc(races, func(r *race) bool { return len(r.finishers()) > 0 }) {
		err = errors.New("no lesson finished a crawl")
	}
	return output, err
}

// plan returns a race for each site and, in a sweep, each number of workers.
func (o *options) plan(entrants []entrant) []*race {
	workers := []int{o.workers}
	if o.sweep {
		entrants = slices.DeleteFunc(entrants, func(e entrant) bool { return e.fixedBound > 0 })
		workers = nil
		for n := 1; n < o.workers; n *= 2 {
			workers = append(workers, n)
		}
		workers = append(workers, o.workers)
	}
	var races []*race
	for _, s := range o.sites {
		for _, n := range workers {
			races = append(races, newRace(s, n, entrants))
		}
	}
	return races
}

func (o *options) format(races []*race) (string, error) {
	var out strings.Builder
	switch {
	case o.json:
		encoder := json.NewEncoder(&out)
		encoder.SetIndent("", "  ")
		err := encoder.Encode(races)
		return out.String(), err
	case o.sweep:
		for sweep := range slices.Chunk(races, len(races)/len(o.sites)) {
			writeSweep(&out, sweep, o.count > 1)
		}
	case o.matrix:
		writeMatrix(&out, races, o.count > 1)
	default:
		for _, r := range races {
			writeTable(&out, r, o.count > 1)
		}
	}
	writeErrors(&out, races)
	return strings.TrimSuffix(out.String(), "\n"), nil // each part ends in a blank line
}
