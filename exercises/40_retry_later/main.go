//go:build ignore

// Build: this loop calls webhooks, and tries each up to three times. But a worker
// sleeps through the pause between two tries, so a few dead hosts stop them all.
//
// Let the worker go on to other URLs. A URL is ready again when the pause after
// its failure is over. Once ctx ends, deliver waits for the calls that are out,
// and for no pause.
//
//	go run exercises/40_retry_later/main.go
//	go run ./exercises check 40
package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

const maxTries = 3

type task struct {
	url   string
	tries int
	err   error // of the latest try
}

// deliver calls each URL, with at most workers calls at once, and returns those that succeeded.
func deliver(ctx context.Context, urls []string, workers int, pause time.Duration, call func(url string) error) (delivered []string) {
	var ready []task
	for _, url := range urls {
		ready = append(ready, task{url: url})
	}
	results := make(chan task)
	busy := 0

	for len(ready) > 0 && ctx.Err() == nil || busy > 0 {
		for len(ready) > 0 && ctx.Err() == nil && busy < workers {
			t := ready[0]
			ready = ready[1:]
			busy++
			go func() {
				t.err = call(t.url)
				// TODO: leave the pause and the next try to the loop.
				for t.tries = 1; t.err != nil && t.tries < maxTries; t.tries++ {
					time.Sleep(pause)
					t.err = call(t.url)
				}
				results <- t
			}()
		}

		if busy > 0 {
			t := <-results
			busy--
			if t.err == nil {
				delivered = append(delivered, t.url)
			}
		}
	}
	return delivered
}

// The live hosts should be called within the first 100 ms.
func main() {
	began := time.Now()
	urls := []string{"dead1", "dead2", "live1", "live2"}
	fmt.Println("delivered:", deliver(context.Background(), urls, 2, 300*time.Millisecond, func(url string) error {
		fmt.Println(time.Since(began).Round(10*time.Millisecond), url)
		time.Sleep(50 * time.Millisecond)
		if strings.HasPrefix(url, "dead") {
			return errors.New("no answer")
		}
		return nil
	}))
}
