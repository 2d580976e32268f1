package main

import (
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A result is what the clients saw at one load.
type result struct {
	offered, served float64       // requests a second
	refused         float64       // the share of all requests
	p99             time.Duration // the slowest 1% of those served took this long or longer
}

// offer makes rate requests a second for d, and waits for the answers. request
// makes one, and returns its status.
func offer(rate int, d time.Duration, request func() (int, error)) (result, error) {
	var mu sync.Mutex
	var times []time.Duration // of the requests that were served; guarded by mu

	var clients errgroup.Group
	total := int(float64(rate) * d.Seconds())
	start := time.Now()
	for i := range total {
		due := start.Add(time.Duration(i) * time.Second / time.Duration(rate))
		time.Sleep(time.Until(due))
		clients.Go(func() error { // on time, whether or not the others have their answers
			status, err := request()
			if status == http.StatusOK {
				mu.Lock()
				defer mu.Unlock()
				times = append(times, time.Since(due))
			}
			return err
		})
	}
	if err := clients.Wait(); err != nil {
		return result{}, err
	}
	if len(times) == 0 {
		return result{}, errors.New("no request was served")
	}
	slices.Sort(times)
	return result{
		offered: float64(rate),
		served:  float64(len(times)) / time.Since(start).Seconds(),
		refused: 1 - float64(len(times))/float64(total),
		p99:     times[len(times)*99/100],
	}, nil
}
