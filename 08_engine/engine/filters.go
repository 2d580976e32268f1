package engine

import (
	"fmt"
	"regexp"
	"slices"

	"example.com/spiderlab/kit/web/weburl"
)

// A Filter reports whether a link or a redirect may be followed. Its request
// has an absolute URL. Several run at once.
type Filter func(req Request) bool

// Allow passes only URLs in which one of the regular expressions finds a match.
// It panics if one does not compile.
func Allow(patterns ...string) Filter {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		compiled = append(compiled, regexp.MustCompile(pattern))
	}
	return func(req Request) bool {
		return slices.ContainsFunc(compiled, func(re *regexp.Regexp) bool { return re.MatchString(req.URL) })
	}
}

// Deny passes the URLs that [Allow] would not.
func Deny(patterns ...string) Filter {
	matches := Allow(patterns...)
	return func(req Request) bool { return !matches(req) }
}

// sites is the set of sites to which any page may lead.
type sites map[string]bool

const anywhere = "*"

func newSites(start []Request, more []string) (sites, error) {
	set := sites{}
	for _, req := range start {
		set[weburl.Site(req.URL)] = true
	}
	for i, typed := range more {
		url, _, err := weburl.ParseTyped(typed)
		if err != nil {
			return nil, fmt.Errorf("site %d: %w", i+1, err)
		}
		if site := weburl.Site(url); site != anywhere && site[0] == '*' {
			return nil, fmt.Errorf("site %s: for a pattern, give the site %q and an Allow filter", site, anywhere)
		}
		set[weburl.Site(url)] = true
	}
	return set, nil
}

// allows reports whether the page at from may lead to req. A page may always
// lead to its own site, so that a start URL may redirect to another.
func (e *engine[Item]) allows(from string, req Request) bool {
	site := weburl.Site(req.URL)
	onSite := site == weburl.Site(from) || e.sites[site] || e.sites[anywhere]
	return onSite && !slices.ContainsFunc(e.Filters, func(passes Filter) bool { return !passes(req) })
}
