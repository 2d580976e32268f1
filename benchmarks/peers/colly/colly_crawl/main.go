// Colly_crawl crawls a site with Colly, and writes a line of JSON for each page.
package main

import (
	"github.com/gocolly/colly/v2"

	"example.com/spiderlab/benchmarks/peers/colly/setup"
)

type record struct {
	URL    string `json:"url"`
	Status int    `json:"status"`
	Title  string `json:"title"`
}

func main() {
	setup.Crawl(func(page *colly.HTMLElement) []record {
		return []record{{page.Request.URL.String(), page.Response.StatusCode, page.DOM.Find("title").First().Text()}}
	})
}
