//go:build ignore

// Review: a broker passes events to subscribers, which come and go.
//
//   - Every function may be called from any goroutine, at any time.
//   - No event is dropped: Publish waits for each subscriber, until that one
//     cancels or ctx ends.
//   - Subscribe and cancel never wait for a slow subscriber.
//   - cancel closes the subscriber's channel, so that a range over it ends.
//
// The code breaks one of these promises. Find the bug by reading, then mend it.
//
//	go run exercises/31_publisher/main.go
//	go run ./exercises check 31
package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

type subscriber struct {
	events chan string
	gone   chan struct{} // closed when it cancels
}

type Broker struct {
	mu          sync.Mutex
	subscribers []*subscriber
}

// Subscribe returns the events from now on, and a function that ends them.
func (b *Broker) Subscribe() (events <-chan string, cancel func()) {
	s := &subscriber{events: make(chan string), gone: make(chan struct{})}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.subscribers = append(b.subscribers, s)
	return s.events, sync.OnceFunc(func() {
		b.remove(s)
		close(s.gone)
		close(s.events)
	})
}

func (b *Broker) remove(s *subscriber) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.Index(b.subscribers, s)
	b.subscribers = slices.Delete(b.subscribers, i, i+1)
}

// Publish gives event to every subscriber.
func (b *Broker) Publish(ctx context.Context, event string) error {
	b.mu.Lock()
	subscribers := slices.Clone(b.subscribers) // so as not to wait under the lock
	b.mu.Unlock()
	for _, s := range subscribers {
		if err := s.send(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

func (s *subscriber) send(ctx context.Context, event string) error {
	select {
	case <-s.gone:
		return nil
	default:
	}
	select {
	case s.events <- event:
		return nil
	case <-s.gone:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func main() {
	var broker Broker
	var readers sync.WaitGroup
	defer readers.Wait()
	for _, name := range []string{"ann", "bob"} {
		events, cancel := broker.Subscribe()
		defer cancel()
		readers.Go(func() {
			for event := range events {
				fmt.Println(name, "hears:", event)
			}
		})
	}
	for _, event := range []string{"build started", "build passed"} {
		if err := broker.Publish(context.Background(), event); err != nil {
			fmt.Println(err)
		}
	}
}
