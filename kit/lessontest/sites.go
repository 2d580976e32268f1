package lessontest

import (
	"fmt"
	"math/rand/v2"

	"example.com/spiderlab/fakeserver/site"
)

// Builtin returns a built-in site, resized. It panics if there is none of that name.
func Builtin(name string, pages int) *site.Site {
	options := site.Named(name)
	options.Pages = pages
	s, err := site.New(options)
	if err != nil {
		panic(err)
	}
	s.Name, s.Padding = fmt.Sprintf("%s, with %d pages", name, pages), 0
	return s
}

// Star returns a site whose first page links to so many others.
func Star(links int) *site.Site {
	graph := make([][]int, 1+links)
	for n := range links {
		graph[0] = append(graph[0], 1+n)
	}
	return site.Graph(fmt.Sprintf("a page of %d links", links), graph)
}

// Edited changes each page of s.
func Edited(s *site.Site, edit func(n int, page *site.Page)) *site.Site {
	plain := s.Page
	s.Page = func(n int) site.Page {
		page := plain(n)
		edit(n, &page)
		return page
	}
	return s
}

// random returns a site of up to 40 pages, not all of which need be reachable.
func random(seed int) *site.Site {
	dice := rand.New(rand.NewPCG(uint64(seed), 0))
	graph := make([][]int, 2+dice.IntN(39))
	for n := range graph {
		for range 1 + dice.IntN(4) {
			graph[n] = append(graph[n], dice.IntN(len(graph)))
		}
	}
	return site.Graph(fmt.Sprint("random graph ", seed), graph)
}
