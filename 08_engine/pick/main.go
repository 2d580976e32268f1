// Pick tries a CSS selector or an XPath expression on a page, and prints a line
// for each match. It is a spider of one page, so it sees what a spider would.
//
//	go run ./08_engine/pick -url URL -css "li.film a" -attr href
//	go run ./08_engine/pick -url URL -xpath "count(//li)"
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/spiderlab/08_engine/engine"
	"example.com/spiderlab/08_engine/engine/dom"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/web/weburl"
)

type options struct {
	url, css, xpath, attr string
	html                  bool
}

func main() {
	var o options
	flag.StringVar(&o.url, "url", "", "the page's `URL`")
	flag.StringVar(&o.css, "css", "", "a CSS `selector`")
	flag.StringVar(&o.xpath, "xpath", "", "an XPath `expression`")
	flag.StringVar(&o.attr, "attr", "", "print the attribute of this `name`, not the text")
	flag.BoolVar(&o.html, "html", false, "print the markup, not the text")
	cli.Parse("pick prints what a CSS selector or an XPath expression finds on a page.")
	if err := o.check(); err != nil {
		cli.Refuse(err)
	}
	if err := o.pick(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "pick:", cli.Plain(err.Error()))
		os.Exit(1)
	}
}

// check finds wrong usage before any request is made.
func (o options) check() error {
	if _, _, err := weburl.ParseTyped(o.url); err != nil {
		return fmt.Errorf("-url: %w", err)
	}
	if (o.css == "") == (o.xpath == "") {
		return errors.New("give one of -css and -xpath")
	}
	if o.attr != "" && o.html {
		return errors.New("-attr does not go with -html")
	}
	_, err := o.find(dom.Selection{})
	return err
}

func (o options) find(in dom.Selection) (dom.Selection, error) {
	if o.css != "" {
		return in.TryCSS(o.css)
	}
	return in.TryXPath(o.xpath)
}

func (o options) pick(ctx context.Context, out io.Writer) error {
	var matches dom.Selection
	_, err := engine.Spider[struct{}]{
		Start:  engine.Get(o.url),
		Report: func(engine.Failure) {}, // Run returns it too
		Parse: func(page *engine.Page[struct{}]) (err error) {
			matches, err = o.find(page.XPath("/"))
			return err
		},
	}.Run(ctx)
	if err != nil {
		return err
	}
	if len(matches) == 0 {
		return errors.New("nothing matches; the page is as the server sent it, with no script run")
	}
	for match := range matches.All() {
		line := match.Text()
		if o.html {
			line = strings.Join(strings.Fields(match.HTML()), " ")
		} else if o.attr != "" {
			line = match.Attr(o.attr)
		}
		if _, err := fmt.Fprintln(out, cli.Plain(line)); err != nil {
			return err
		}
	}
	return nil
}
