// Titles prints the title of each URL that it is given, in the order given.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"example.com/spiderlab/07_futures/requestqueue"
	"example.com/spiderlab/kit/web"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: titles URL...")
	}
	queue := requestqueue.New[string](context.Background(), requestqueue.Options{})
	failed := printTitles(os.Stdout, queue, os.Args[1:])
	queue.Cancel()
	if failed {
		os.Exit(1)
	}
}

func printTitles(out io.Writer, queue *requestqueue.Queue[string], urls []string) (failed bool) {
	title := func(resp *web.Response) (string, error) { return web.Parse(resp).Title, nil }

	var futures []*requestqueue.Future[string]
	for _, url := range urls { // ask for everything first
		futures = append(futures, queue.Add(requestqueue.Request[string]{URL: url, Parse: title}))
	}
	for i, future := range futures { // and only then wait
		if result := future.Wait(); result.Err != nil {
			fmt.Fprintf(out, "%s failed: %q\n", urls[i], result.Err)
			failed = true
		} else {
			fmt.Fprintf(out, "%s: %q\n", urls[i], result.Value)
		}
	}
	return failed
}
