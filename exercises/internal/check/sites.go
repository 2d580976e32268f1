package check

import (
	"fmt"
	"slices"
	"time"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lessontest"
)

// ordinary returns the default site, resized.
func ordinary(pages int) *site.Site { return lessontest.Builtin("default", pages) }

// tree returns a site in which the first pages have so many children each.
func tree(pages, children int) *site.Site {
	graph := make([][]int, pages)
	for n := 1; n < pages; n++ {
		parent := (n - 1) / children
		graph[parent] = append(graph[parent], n)
	}
	return site.Graph(fmt.Sprintf("%d pages, with up to %d links each", pages, children), graph)
}

// together returns a small site whose pages all take 10ms, so that goroutines collide.
func together(links ...[]int) *site.Site {
	return lessontest.Small("pages that arrive together", 10*ms, links)
}

// fan is the smallest site with three pages at once.
func fan() *site.Site { return together([]int{1, 2, 3}, nil, nil, nil) }

// stored gives s a slow store.
func stored(s *site.Site, each time.Duration, atOnce int) *site.Site {
	s.Name += ", and a slow store"
	s.Store = site.Store{Time: each, Capacity: atOnce}
	return s
}

func pageAt(o *outcome, path string) site.Page {
	n, _ := o.Site.Number(path)
	return o.Site.Page(n)
}

// found returns when the crawler learned of each path.
func found(o *outcome) map[string]time.Duration {
	when := map[string]time.Duration{"/": 0}
	for _, r := range o.Requests {
		for _, n := range pageAt(o, r.Path).Links {
			if at, ok := when[site.Path(n)]; !ok || r.End < at {
				when[site.Path(n)] = r.End
			}
		}
	}
	return when
}

// inFlight counts the requests that were out just after a given time.
func inFlight(requests []lessontest.Request, at time.Duration) (count int) {
	for _, r := range requests {
		if r.Start <= at && at < r.End {
			count++
		}
	}
	return count
}

// savedBy checks that every page which arrived by a given time was saved.
func (c *checker) savedBy(o *outcome, by time.Duration) {
	c.must(o.NoRepeats())
	for _, r := range o.Requests {
		due := r.Start + pageAt(o, r.Path).Latency
		saved := slices.ContainsFunc(o.Saves, func(s lessontest.Save) bool { return path(s.Page.URL) == r.Path })
		c.expect(saved || due > by, "%s was requested at %v and due at %v, in good time, but was never saved.\n"+
			"Was its fetch cut off too soon, or its page dropped?", r.Path, r.Start, due)
	}
}
