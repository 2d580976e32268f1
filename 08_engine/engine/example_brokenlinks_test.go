package engine_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/spiderlab/08_engine/engine"
)

// Find a site's broken links, each with all the pages that hold it.
func Example_brokenLinks() {
	site := serveShop()
	defer site.Close()

	var mu sync.Mutex
	holders := map[string]map[string]bool{} // for each link, the pages that hold it
	var check engine.Callback[struct{}]
	check = func(page *engine.Page[struct{}]) error {
		if !strings.HasPrefix(page.URL, site.URL+"/") {
			return nil // another site's page: it works, and that is enough
		}
		links := page.CSS("a[href]")
		mu.Lock()
		defer mu.Unlock()
		for a := range links.All() {
			if link, err := page.Resolve(a.Attr("href")); err == nil {
				if holders[link] == nil {
					holders[link] = map[string]bool{}
					page.Send(engine.Request{URL: link, Repeat: true}, check) // to the end of its redirects
				}
				holders[link][page.URL] = true
			}
		}
		return nil
	}
	result, err := engine.Spider[struct{}]{
		Start: engine.Get(site.URL), Parse: check, Sites: []string{"*"}, Report: func(engine.Failure) {},
	}.Run(context.Background())

	for _, f := range result.Failures {
		line := fmt.Sprint(f.Link, ": ", f.Err, ", on ", slices.Sorted(maps.Keys(holders[f.Link])))
		fmt.Println(strings.ReplaceAll(line, site.URL, ""))
	}
	fmt.Println("error:", err)
	// Unordered output:
	// /gone: 404 Not Found, on [/ /about]
	// /moved: 404 Not Found, on [/about]
	// error: <nil>
}
