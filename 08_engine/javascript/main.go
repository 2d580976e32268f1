// Javascript prints the films of a listing that JavaScript draws, such as the
// page /app of "go run ./fakeserver -site films". Arguments after the URL are
// flags for the browser.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	"example.com/spiderlab/08_engine/chromium"
	"example.com/spiderlab/08_engine/engine"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: javascript URL [BROWSER FLAG...]")
	}
	if err := run(os.Stdout, os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, url string, flags []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // so that the browser ends too
	defer stop()
	render, err := chromium.Render(engine.Allow(`/app\b`), chromium.Options{Flags: flags})
	if err != nil {
		return err
	}
	show := func(title string) (string, error) {
		_, err := fmt.Fprintf(out, "%q\n", title)
		return title, err
	}
	_, err = engine.Spider[string]{
		Start: engine.Get(url), Parse: listing,
		Middleware: []engine.Middleware{render},
		Stages:     []engine.Stage[string]{show},
		Report:     func(engine.Failure) {}, // Run returns it too
	}.Run(ctx)
	return err
}

func listing(page *engine.Page[string]) error {
	titles := page.CSS("li.film a").Texts()
	if len(titles) == 0 {
		return errors.New("the page lists no films")
	}
	for _, title := range titles {
		page.Yield(title)
	}
	return nil
}
