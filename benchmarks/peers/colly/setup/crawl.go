package setup

import (
	"bufio"
	"cmp"
	"encoding/json"
	"log"
	"math"
	"os"
	"strings"
	"sync"

	"github.com/gocolly/colly/v2"
	"github.com/gocolly/colly/v2/queue"
)

// Crawl visits each page of the site once, and writes a line of JSON for each
// record that read finds on it.
func Crawl[Record any](read func(page *colly.HTMLElement) []Record) {
	c, workers, start, name := New()
	origin := start[:strings.LastIndex(start, "/")+1]
	file, err := os.Create(name)
	if err != nil {
		log.Fatal(err)
	}
	var mu sync.Mutex // guards out
	out := bufio.NewWriter(file)

	// Colly's queue is faster here than its Async mode, which starts a goroutine
	// for each URL. The queue drops no repeats, and Colly's own check lets some
	// through when callbacks run together, so the crawler keeps a seen set.
	c.Async = false
	backlog, err := queue.New(workers, &queue.InMemoryQueueStorage{MaxSize: math.MaxInt})
	if err != nil {
		log.Fatal(err)
	}
	var seen sync.Map
	add := func(url string) {
		if _, again := seen.LoadOrStore(url, true); !again {
			_ = backlog.AddURL(url) // a URL that it refuses is counted as missed
		}
	}

	c.OnHTML("html", func(e *colly.HTMLElement) {
		for _, record := range read(e) {
			line, _ := json.Marshal(record)
			mu.Lock()
			_, _ = out.Write(append(line, '\n')) // Flush reports the error
			mu.Unlock()
		}

		refs := map[string]bool{"": true}
		for _, href := range e.ChildAttrs("a[href]", "href") {
			if ref, _, _ := strings.Cut(href, "#"); !refs[ref] {
				refs[ref] = true
				if link := e.Request.AbsoluteURL(ref); strings.HasPrefix(link, origin) {
					add(link)
				}
			}
		}
	})
	add(start)
	if err := cmp.Or(backlog.Run(c), out.Flush(), file.Close()); err != nil {
		log.Fatal(err)
	}
}
