package chart

import (
	"fmt"

	"example.com/spiderlab/internal/cli"
)

// Repeated returns the URLs that were fetched more than once, each once.
func (c *Chart) Repeated() (urls []string) {
	listed := map[string]bool{}
	for _, page := range c.Pages {
		if page.Repeat && !listed[page.URL] {
			listed[page.URL], urls = true, append(urls, page.URL)
		}
	}
	return urls
}

// Missed returns the URLs that were found but never fetched, unless there is a
// good reason for that: the crawl was told to stop, or shares the site with others.
func (c *Chart) Missed() []string {
	if s := &c.Summary; s.Elsewhere > 0 || s.Stopped != "" && c.Waits == nil {
		return nil
	}
	return c.UnfetchedURLs
}

// fault says what went wrong, if that makes the crawl's speed beside the point.
func (c *Chart) fault() string {
	switch s := &c.Summary; {
	case c.Waits != nil:
		return fmt.Sprintf("Stalled after %s, with %s left waiting.", Duration(c.lastStep), cli.Plural(len(c.Waits), "goroutine"))
	case s.Duplicates > 0:
		return fmt.Sprintf("Wrong: %s for %s. Each page must be saved once.",
			cli.Plural(s.Pages, "record"), cli.Plural(s.Pages-s.Duplicates, "page"))
	case s.Stopped == "" && s.Pages+s.Elsewhere < s.SitePages:
		return fmt.Sprintf("Unfinished: %s of the site's %s were not saved.",
			cli.Number(s.SitePages-s.Pages-s.Elsewhere), cli.Plural(s.SitePages, "page"))
	case len(c.Pages) == 0:
		return "No page was fetched."
	}
	return ""
}
