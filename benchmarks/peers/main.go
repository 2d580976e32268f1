// Peers races the lessons against the crawlers that people would use in their
// place. docs/benchmarks.md says how to install them.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/spiderlab/benchmarks/internal/report"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/internal/proc"
)

type options struct {
	sites, dirs, only     []string
	workers, count, pages int
	latency               time.Duration
	python                string
	json                  bool
}

func main() {
	o := &options{workers: 64, count: 3}
	list(&o.sites, "site", "race on these `sites`: "+strings.Join(siteNames, ", ")+"\n(default: the first four, where installed)")
	list(&o.only, "only", "race only these `contenders`: lessons by number, "+strings.Join(peerNames, ", ")+"\n(default: lessons 03 to 06, 08 on films and signatures, and every peer)")
	flag.Func("dir", "race on the site in this `folder`, from its index.html; may be repeated", func(dir string) error {
		o.dirs = append(o.dirs, dir)
		return nil
	})
	cli.Count(&o.workers, "workers", 1, 10_000, "make `N` requests at once")
	cli.Count(&o.count, "count", 1, 1000, "take the median of `N` rounds")
	cli.Count(&o.pages, "pages", 2, 100_000, "give the built-in sites `N` pages")
	cli.Duration(&o.latency, "latency", 0, time.Minute, "make their pages take this `time` each")
	flag.StringVar(&o.python, "python", "", "the Python `program` that has Scrapy and aiohttp (default: from the PATH)")
	flag.BoolVar(&o.json, "json", false, "print the figures as JSON, in place of the tables")
	cli.Parse("Races the lessons against whichever other crawlers are installed, on loopback.")
	if err := o.check(); err != nil {
		cli.Refuse(err)
	}
	proc.Main(o.run)
}

// list defines a flag for names with commas between them.
func list(p *[]string, name, usage string) {
	flag.Func(name, usage, func(s string) error {
		for word := range strings.SplitSeq(strings.ToLower(s), ",") {
			*p = append(*p, strings.TrimSpace(word))
		}
		return nil
	})
}

func (o *options) check() error {
	for _, name := range o.sites {
		if !slices.Contains(siteNames, name) {
			return fmt.Errorf("-site %q: choose from %s, or give a folder with -dir", name, strings.Join(siteNames, ", "))
		}
	}
	for _, name := range o.only {
		if !slices.Contains(peerNames, name) && !lessonName.MatchString(name) {
			return fmt.Errorf("-only %q: choose from %s, or a lesson such as 05", name, strings.Join(peerNames, ", "))
		}
	}
	return nil
}

// An outcome is all that the command has to say. It is what -json prints.
type outcome struct {
	Workers int      `json:"workers"`
	Races   []*race  `json:"races"`
	Notes   []string `json:"notes,omitzero"` // what was left out, and how to get it
}

func (o *options) run(ctx context.Context, tmp string) (string, error) {
	defer report.Progress("")
	report.Progress("Reading the sites and building the contenders...")
	tracks, notes, err := o.tracks()
	if err != nil {
		return "", err
	}
	contenders, absent, err := o.contenders(ctx, tmp, tracks)
	if err != nil {
		return "", err
	}
	result := outcome{Workers: o.workers, Notes: append(notes, absent...)}
	for _, t := range tracks {
		if r := o.race(ctx, tmp, t, contenders); len(r.Results) > 0 {
			result.Races = append(result.Races, r)
		}
	}
	if len(result.Races) == 0 {
		err = errors.New("no contender could race")
	}
	if o.json {
		text, jsonErr := json.MarshalIndent(result, "", "  ")
		return string(text) + "\n", errors.Join(err, jsonErr)
	}
	return result.String(), err
}
