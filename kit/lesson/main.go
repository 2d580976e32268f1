package lesson

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/internal/stacks"
	"example.com/spiderlab/kit/lesson/internal/flags"
	"example.com/spiderlab/kit/lesson/internal/output"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/web"
)

var errInterrupted = errors.New("interrupted")

// Main is a lesson's main function: it reads the flags, runs crawl, prints what
// happened and exits. A lesson may define more flags with the flag package;
// an error from one of checks, which run once those are read, is wrong usage.
func Main(crawl Crawl, model Model, checks ...func() error) {
	home := stacks.HomeOf(crawl)
	options := flags.Parse(home.Name(), checks...)
	p := &program{crawl: crawl, model: model, home: home, flags: options, screen: output.NewScreen(options)}

	why := map[Model]string{Serial: "makes one request at a time", Unbounded: "sets no bound"}
	if why[model] != "" && cli.Given("workers") {
		p.screen.Warn("-workers does not apply: this lesson " + why[model] + ".")
	}
	switch err := p.run(); {
	case err == nil:
	case errors.Is(err, errInterrupted):
		os.Exit(130)
	default:
		p.screen.Warn(home.Name() + ": " + cli.Plain(err.Error()))
		os.Exit(1)
	}
}

// A program is a lesson as the command line runs it.
type program struct {
	crawl  Crawl
	model  Model
	home   stacks.Home
	flags  *flags.Options
	screen *output.Screen
}

// run opens the files, crawls and reports. It returns the first error.
func (p *program) run() error {
	config := Config{
		Start: p.flags.URL, Workers: p.flags.Workers, MaxPages: p.flags.MaxPages,
		Web: p.flags.Web, siteFlags: p.flags.SiteFlags,
	}
	config.Web.Conns = min(p.model.Bound(p.flags.Workers), 10_000)
	if builtin := p.flags.Site; builtin != nil {
		url, stop, err := site.NewServer(builtin).Listen("127.0.0.1:0")
		if err != nil {
			return err
		}
		defer stop()
		config.Start, config.Store = url, builtin.Store
	}
	files, err := output.Open(p.flags)
	if err != nil {
		return err
	}
	config.saveQuietly = files.Save
	config.Save = func(page web.Page) error {
		if err := files.Save(page); err != nil {
			return err
		}
		return p.screen.Page(page)
	}

	run, crawlErr := p.runWatched(interruptible(), config)
	p.completeSummary(&run.Summary)

	// If nothing happened there is nothing to draw, and an older picture stays.
	failedStart := crawlErr != nil && len(run.Pages) == 0 && len(run.Waits) == 0
	var drawErr, reportErr error
	if !failedStart {
		drawErr = files.Draw(run)
	}
	closeErr := files.Close()
	if (!failedStart || p.flags.JSON) && !errors.Is(crawlErr, output.ErrClosedPipe) {
		reportErr = p.screen.Report(run)
	}
	for _, err := range []error{closeErr, drawErr, crawlErr, reportErr} {
		if err != nil && !errors.Is(err, output.ErrClosedPipe) {
			return err
		}
	}
	if n := run.Summary.Duplicates; n > 0 {
		return fmt.Errorf("%s too many: each page must be saved only once", cli.Plural(n, "record"))
	}
	return nil
}

// completeSummary adds what only the command line knows.
func (p *program) completeSummary(s *timeline.Summary) {
	s.Lesson, s.Site = p.home.Name(), p.flags.URL
	bound := p.model.Bound(p.flags.Workers)
	if p.model != Unbounded {
		s.Workers = bound
	}
	if builtin := p.flags.Site; builtin != nil {
		s.Site, s.SitePages = builtin.Name, builtin.Pages
		if s.Pages == s.SitePages {
			s.Floor = timeline.Millis(builtin.Predict().Floor(bound))
		}
		if s.Failed > 0 && s.Elapsed < s.Floor {
			s.Floor = 0 // it assumes that every page was waited for
		}
	}
}

// interruptible returns a context that the first Ctrl-C cancels. The second
// ends the program.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	signal.Ignore(syscall.SIGPIPE) // a closed pipe is then an error like any other
	go func() {
		<-signals
		cancel(errInterrupted)
		for sig := range signals {
			if sig == os.Interrupt { // not SIGTERM, which the timeout command sends twice
				os.Exit(130)
			}
		}
	}()
	return ctx
}
