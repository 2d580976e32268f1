package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

var tenPages = site.Options{Name: "default", Pages: 10, Latency: 300 * time.Millisecond, Seed: 1}

// chooseURLs returns the program's arguments, or else the pages of a fake
// server that runs until stop is called.
func chooseURLs() (urls []string, stop func()) {
	urls = cli.ParseArgs("Prints the titles of the URLs given as arguments, or of ten made-up pages.")
	for i, url := range urls {
		if _, _, err := weburl.ParseTyped(url); err != nil {
			cli.Refuse(fmt.Errorf("argument %d: %w", i+1, err))
		}
	}
	if len(urls) > 0 {
		return urls, func() {}
	}
	s, err := site.New(tenPages)
	if err != nil {
		log.Fatal(err)
	}
	home, stop, err := site.NewServer(s).Listen("127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	return pagesAt(home), stop
}

func pagesAt(home string) (urls []string) {
	for n := range tenPages.Pages {
		urls = append(urls, strings.TrimSuffix(home, "/")+site.Path(n))
	}
	return urls
}

// title returns a line with a page's URL and its title, or why it has none.
// A nil transport is the network. Each call has a client of its own, so that
// the second round does not profit from the connections of the first.
func title(typed string, transport http.RoundTripper) string {
	url, login, err := weburl.ParseTyped(typed)
	if err != nil {
		return err.Error()
	}
	client := web.NewClient(web.Options{Timeout: 30 * time.Second, Login: login, Transport: transport})
	defer client.Close()
	resp, _ := client.Follow(context.Background(), web.Request{URL: url})
	page := web.Parse(resp)
	if page.Err != nil {
		return cli.Plain(url + "  failed: " + page.Err.Error())
	}
	return cli.Plain(url + "  " + cmp.Or(page.Title, "(no title)"))
}
