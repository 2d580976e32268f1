// Package flags reads the flags that every lesson takes.
package flags

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

// Options are the flags, checked.
type Options struct {
	URL       string     // where to start; empty for a built-in site
	Site      *site.Site // nil with -url
	SiteFlags string     // the flags that choose Site again

	Workers, MaxPages int
	MaxStall          time.Duration
	Web               web.Options

	Out, HTML, Timeline, Trace string // files
	JSON, Verbose              bool
}

// Parse reads the command line of the named lesson, with any flags that the
// lesson defined itself, and then runs checks. It exits on wrong usage.
func Parse(name string, checks ...func() error) *Options {
	o := &Options{
		Workers:  10,
		MaxPages: 100_000,
		MaxStall: time.Minute,
		Web:      web.Options{Timeout: 30 * time.Second, PerHost: web.DefaultPerHost},
	}
	builtin := site.Named("default")
	builtin.Flags()
	url := flag.String("url", "", "crawl the site at this `URL`, not a built-in one")
	cli.Count(&o.Workers, "workers", 1, 10_000, "make `N` requests at once")
	cli.Count(&o.MaxPages, "max-pages", 1, math.MaxInt32, "stop after `N` pages")
	cli.Duration(&o.Web.Timeout, "timeout", time.Millisecond, 24*time.Hour, "give each request this much `time`, body included")
	cli.Count(&o.Web.Retries, "retries", 0, 100, "try a failed request `N` more times (default 2 with -url and on flaky, else 0)")
	cli.Count(&o.Web.PerHost, "per-host", 1, 10_000, "make at most `N` requests at once to a host that is not loopback")
	cli.Duration(&o.MaxStall, "max-stall", 100*time.Millisecond, 24*time.Hour, "give up once every goroutine has waited for this much `time`")
	flag.StringVar(&o.Out, "out", "", "write a line of JSON for each page to this `file`; - is standard output")
	flag.BoolVar(&o.JSON, "json", false, "print only the summary, as JSON")
	flag.BoolVar(&o.Verbose, "v", false, "print a line for each page as it finishes")
	flag.StringVar(&o.HTML, "html", "", "write the timeline to this `file`, as a web page")
	flag.StringVar(&o.Timeline, "timeline", "", "write the timeline to this `file`, as JSON")
	flag.StringVar(&o.Trace, "trace", "", "write a `file` for go tool trace")
	cli.Parse(name + " crawls a built-in slow site, or the one given with -url.")

	chooseSite := func() error {
		if cli.Given("url") {
			return o.useURL(*url)
		}
		return o.useBuiltin(builtin)
	}
	for _, check := range append([]func() error{o.checkFiles, chooseSite}, checks...) {
		if err := check(); err != nil {
			cli.Refuse(err)
		}
	}
	return o
}

func (o *Options) useURL(typed string) (err error) {
	for _, name := range []string{"site", "pages", "latency", "seed"} {
		if cli.Given(name) {
			return fmt.Errorf("-%s is for built-in sites, and does not go with -url", name)
		}
	}
	if o.URL, o.Web.Login, err = weburl.ParseTyped(typed); err != nil {
		return fmt.Errorf("-url: %w", err)
	}
	o.Web.Polite = true
	if !cli.Given("retries") {
		o.Web.Retries = 2
	}
	return nil
}

func (o *Options) useBuiltin(builtin site.Options) (err error) {
	if o.Site, err = site.New(builtin); err != nil {
		return fmt.Errorf("-site: %w", err)
	}
	o.SiteFlags = fmt.Sprintf("-site %s -pages %d -seed %d", o.Site.Name, o.Site.Pages, builtin.Seed)
	if !cli.Given("retries") {
		o.Web.Retries = o.Site.Retries
	}
	return nil
}

// checkFiles catches a forgotten file name, and one output that would overwrite another.
func (o *Options) checkFiles() error {
	used := map[string]bool{}
	for _, name := range []string{"out", "html", "timeline", "trace"} {
		file := flag.Lookup(name).Value.String()
		if !cli.Given(name) || name == "out" && file == "-" {
			continue
		}
		if file == "" || strings.HasPrefix(file, "-") {
			return fmt.Errorf("-%s needs a file's name, not %q", name, file)
		}
		file, _ = filepath.Abs(file)
		if used[file] {
			return errors.New("two outputs name the same file")
		}
		used[file] = true
	}
	return nil
}
