// Colly_signatures saves the signatures in Python's manual with Colly.
package main

import (
	"github.com/gocolly/colly/v2"

	"example.com/spiderlab/benchmarks/peers/colly/setup"
)

type signature struct{ URL, Name, Text string }

func main() {
	setup.Crawl(func(page *colly.HTMLElement) (found []signature) {
		page.ForEach("dt.py[id]", func(_ int, term *colly.HTMLElement) {
			found = append(found, signature{page.Request.URL.String(), term.Attr("id"), term.Text})
		})
		return found
	})
}
