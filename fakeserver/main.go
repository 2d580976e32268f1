// Fakeserver serves one of the built-in slow sites or the film catalogue, to
// look at in a browser or to crawl with -url. When it ends, it says what it was
// asked for.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"example.com/spiderlab/fakeserver/films"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/cli"
)

func main() {
	log.SetFlags(0)
	options := site.Named("default")
	options.Flags()
	flag.Lookup("site").Usage += ", " + films.Name
	addr := flag.String("addr", "127.0.0.1:0", "listen on this `host:port`; port 0 picks a free one")
	cli.Parse("Serves a slow, made-up site until Ctrl-C, and prints its URL.")
	if _, _, err := net.SplitHostPort(*addr); err != nil {
		cli.Refuse(errors.New("-addr: want HOST:PORT, such as 127.0.0.1:8000"))
	}
	server, about, err := choose(options)
	if err != nil {
		cli.Refuse(err)
	}

	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	url, stop, err := server.Listen(*addr)
	if err != nil {
		log.Fatal(err)
	}
	defer stop()

	fmt.Println(url)
	log.Printf("%s\nCounts are at %sstats. Ctrl-C stops the server.", about, url)
	<-ctx.Done()
	seen := server.Stats()
	log.Printf("\n%d requests for %d pages on %d connections; at most %d at once, and %d refused.",
		seen.Requests, seen.Pages, seen.Connections, seen.PeakInFlight, seen.Refused)
}

// choose returns the server that the options ask for, and a few words about it.
func choose(options site.Options) (_ *site.Server, about string, err error) {
	if strings.EqualFold(options.Name, films.Name) {
		catalogue := films.New(options)
		return catalogue.Server, fmt.Sprintf("Site %s: %d films, on index pages and detail pages. JavaScript draws /app.", films.Name, catalogue.Films), nil
	}
	s, err := site.New(options)
	if err != nil {
		return nil, "", fmt.Errorf("%w, %s", err, films.Name)
	}
	about = fmt.Sprintf("Site %s, %d pages: %s.", s.Name, s.Pages, s.About)
	if s.Store.Time > 0 {
		about += fmt.Sprintf("\nThe slow store is the crawler's side of this site: to see it, give a lesson -site %s.", s.Name)
	}
	return site.NewServer(s), about, nil
}
