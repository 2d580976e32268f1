package engine_test

import (
	"context"
	"fmt"

	"example.com/spiderlab/08_engine/engine"
)

// Read the pages that a sitemap lists, through an index of gzipped sitemaps.
func Example_sitemap() {
	site := serveShop()
	defer site.Close()
	_, err := engine.Spider[string]{
		Start:  engine.Get(site.URL + "/sitemap.xml"),
		Parse:  sitemap,
		Stages: []engine.Stage[string]{show[string]},
	}.Run(context.Background())
	fmt.Println("error:", err)
	// Unordered output:
	// The shop
	// About us
	// error: <nil>
}

func sitemap(page *engine.Page[string]) error {
	for _, url := range page.XPath("//sitemap/loc").Texts() {
		page.Follow(url, sitemap)
	}
	for _, url := range page.XPath("//url/loc").Texts() {
		page.Follow(url, title)
	}
	return nil
}

func title(page *engine.Page[string]) error {
	page.Yield(page.CSS("title").Text())
	return nil
}
