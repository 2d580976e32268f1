//go:build ignore

package main

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

func TestSubscribersComeAndGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var broker Broker
		_, cancelSlow := broker.Subscribe() // it never receives
		_, cancelBrief := broker.Subscribe()
		events, cancel := broker.Subscribe()

		var heard []string
		var reader, others sync.WaitGroup
		reader.Go(func() {
			for event := range events {
				heard = append(heard, event)
			}
		})
		others.Go(func() {
			for _, event := range []string{"a", "b"} {
				if err := broker.Publish(t.Context(), event); err != nil {
					t.Errorf("Publish returned %v, though its context had not ended.", err)
				}
			}
		})
		_, cancelNew := broker.Subscribe()
		cancelNew()
		others.Go(cancelBrief)
		cancelSlow()
		others.Wait()
		synctest.Wait()

		cancel()
		reader.Wait() // its range ends when the channel is closed
		if !slices.Equal(heard, []string{"a", "b"}) {
			t.Errorf("a and b were published, and a subscriber that stayed heard %q.", heard)
		}
	})
}
