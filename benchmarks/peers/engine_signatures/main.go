// Engine_signatures saves the signatures in Python's manual with the engine.
package main

import (
	"context"
	"flag"
	"log"

	"example.com/spiderlab/08_engine/engine"
)

type signature struct{ URL, Name, Text string }

func parse(page *engine.Page[signature]) error {
	for term := range page.CSS("dt.py[id]").All() {
		page.Yield(signature{page.URL, term.Attr("id"), term.Text()})
	}
	for link := range page.CSS("a[href]").All() {
		page.Follow(link.Attr("href"), parse)
	}
	return nil
}

func main() {
	url := flag.String("url", "", "the manual's first page")
	out := flag.String("out", "", "the JSON Lines file")
	workers := flag.Int("workers", 0, "requests at once")
	flag.Parse()
	_, err := engine.Spider[signature]{
		Start: engine.Get(*url), Parse: parse, Workers: *workers,
		Stores: []engine.Store[signature]{engine.JSONLines[signature](*out)},
	}.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
}
