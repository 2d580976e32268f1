//go:build ignore

package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestOneWorker(t *testing.T) {
	expectCalls(t, 1, time.Hour, "dead at 0s, flaky at 1s, live at 2s, dead at 11s, flaky at 12s, dead at 22s; returned [flaky live] at 23s")
}

func TestCancelled(t *testing.T) {
	expectCalls(t, 2, 1500*time.Millisecond, "dead at 0s, flaky at 0s, live at 1s; returned [live] at 2s")
	expectCalls(t, 2, 15*time.Second, "dead at 0s, flaky at 0s, live at 1s, dead at 11s, flaky at 11s; returned [flaky live] at 15s")
}

func expectCalls(t *testing.T, workers int, cancelAt time.Duration, want string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), cancelAt)
		defer cancel()
		began := time.Now()
		var mu sync.Mutex
		calls := map[time.Duration][]string{}
		delivered := deliver(ctx, []string{"dead", "flaky", "live"}, workers, 10*time.Second, func(url string) error {
			at := time.Since(began)
			mu.Lock()
			calls[at] = append(calls[at], fmt.Sprint(url, " at ", at))
			mu.Unlock()
			time.Sleep(time.Second)
			if url == "dead" || url == "flaky" && at < 10*time.Second {
				return errors.New("no answer")
			}
			return nil
		})

		mu.Lock()
		defer mu.Unlock()
		var story []string
		for _, at := range slices.Sorted(maps.Keys(calls)) {
			story = append(story, slices.Sorted(slices.Values(calls[at]))...)
		}
		slices.Sort(delivered)
		if got := fmt.Sprintf("%s; returned %v at %v", strings.Join(story, ", "), delivered, time.Since(began)); got != want {
			t.Fatalf("Workers: %d. A call takes 1s and a pause 10s. flaky fails once. ctx ends at %v.\ngot:    %s\nwanted: %s", workers, cancelAt, got, want)
		}
	})
}
