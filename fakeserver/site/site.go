// Package site makes up slow web sites, serves them, and predicts how long a
// crawl of one must take.
//
// A site is a function from a page's number to that page, so it takes no
// memory and is the same in every run.
package site

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// A Site is a set of pages, numbered from 0. A crawl starts at page 0.
type Site struct {
	Name  string
	About string           // its shape, in a few words
	Pages int              // how many there are
	Page  func(n int) Page // pure, and so safe for concurrent use

	Padding  int   // bytes of markup on each page, besides its links
	Capacity int   // the server answers 503 past this many requests at once; 0 is no limit
	Retries  int   // how often a crawler should retry, unless told otherwise
	Store    Store // where the crawler is to save the pages
}

// A Page is what the server knows about one URL.
type Page struct {
	Title   string
	Links   []int
	Latency time.Duration
	Fault   Fault
}

// A Store stands for a slow database. The zero Store takes no time.
type Store struct {
	Time     time.Duration // for each save
	Capacity int           // saves at once
}

// A Fault is a way in which a page misbehaves.
type Fault int

// Busy, Reset and Stall affect only a page's first request.
const (
	Healthy  Fault = iota
	Busy           // 503
	Reset          // the connection drops before the answer
	Stall          // the body stops halfway, and later the connection drops
	Broken         // 500
	Missing        // 404
	Redirect       // 302, to the page's only link
)

// Path returns the path of page n: "/" for the first, then "/p/1" and so on.
func Path(n int) string {
	if n == 0 {
		return "/"
	}
	return "/p/" + strconv.Itoa(n)
}

// Number is the inverse of [Path]. It reports whether s has that page.
func (s *Site) Number(path string) (n int, ok bool) {
	n, _ = strconv.Atoi(strings.TrimPrefix(path, "/p/"))
	return n, 0 <= n && n < s.Pages && path == Path(n)
}

// Graph returns a site whose page n links to links[n], in 20 to 80 ms.
func Graph(name string, links [][]int) *Site {
	g := generator{Options{Seed: 1, Latency: 50 * time.Millisecond}, 0.6}
	return &Site{Name: name, Pages: len(links), Page: func(n int) Page {
		return g.page(n, links[n])
	}}
}

// A generator derives each page's random properties from the seed.
type generator struct {
	Options
	spread float64 // how far a latency differs from the mean, as a share of it
}

// random returns the same random numbers whenever it is given the same n.
func (g generator) random(n int) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(g.Seed), uint64(n)))
}

func (g generator) page(n int, links []int) Page {
	page := Page{Title: "Page " + strconv.Itoa(n), Links: links}
	if g.Latency == 0 {
		return page
	}
	// Pages pair up, one as far above the mean as the other is below, so that
	// a student can work out the sum. The last nanoseconds break ties.
	offset := g.spread * (2*g.random(^(n/2)).Float64() - 1) // ^ makes it negative, and so no page's own number
	if n%2 == 1 {
		offset = -offset
	}
	page.Latency = time.Duration(float64(g.Latency)*(1+offset)) + time.Duration(g.random(n).IntN(1000))
	return page
}

// tree links page n to its children in a tree, which makes every page
// reachable, and then to random pages, which makes cycles and diamonds.
func (g generator) tree(n, children, links int) Page {
	to := make([]int, 0, links)
	for child := n*children + 1; len(to) < children && child < g.Pages; child++ {
		to = append(to, child)
	}
	for random := g.random(n); len(to) < links; {
		to = append(to, random.IntN(g.Pages))
	}
	return g.page(n, to)
}
