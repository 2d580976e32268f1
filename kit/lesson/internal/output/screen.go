package output

import (
	"fmt"
	"os"
	"strconv"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/lesson/internal/flags"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/picture"
	"example.com/spiderlab/kit/web"
)

// A Screen prints for the person who runs a lesson.
type Screen struct {
	flags *flags.Options
	file  *os.File // standard output, unless the records go there
	live  bool     // whether to keep a line of progress up to date
}

// NewScreen returns the screen that the flags ask for.
func NewScreen(o *flags.Options) *Screen {
	s := &Screen{flags: o, file: os.Stdout}
	if o.Out == "-" {
		s.file = os.Stderr
	}
	scrolls := o.Verbose || o.Out == "-" && cli.IsTerminal(os.Stdout)
	s.live = cli.IsTerminal(s.file) && !o.JSON && !scrolls
	return s
}

// Page prints a finished page's line, for -v.
func (s *Screen) Page(page web.Page) error {
	if !s.flags.Verbose {
		return nil
	}
	status, text := "---", page.Title
	if page.Status != 0 {
		status = strconv.Itoa(page.Status)
	}
	if page.Err != nil {
		text = "failed: " + page.Err.Error()
	}
	file := s.file
	if s.flags.JSON {
		file = os.Stderr
	}
	_, err := fmt.Fprintln(file, status, cli.Plain(page.URL+"  "+text))
	if s.flags.Out != "" {
		return nil // the crawl goes on, as its records still have somewhere to go
	}
	return closedPipe(file, err)
}

// Progress replaces the line of progress, if there is one, with text.
func (s *Screen) Progress(text string) {
	if s.live {
		fmt.Fprintf(s.file, "\r%-79.79s\r", text)
	}
}

// Warn prints text on standard error.
func (s *Screen) Warn(text string) {
	s.Progress("")
	fmt.Fprintln(os.Stderr, text)
}

// Report prints the outcome of the crawl.
func (s *Screen) Report(run *timeline.Run) error {
	if !s.flags.JSON {
		return closedPipe(s.file, picture.WriteText(s.file, run, cli.HasColor(s.file)))
	}
	summary := struct {
		timeline.Summary
		Floor *timeline.Millis `json:"floor_ms,omitzero"` // present, even if 0, where there is one
	}{Summary: run.Summary}
	if site := s.flags.Site; site != nil && summary.Pages == site.Pages && (summary.Failed == 0 || run.Summary.Floor > 0) {
		summary.Floor = &run.Summary.Floor
	}
	return closedPipe(s.file, writeJSON(s.file, summary))
}
