package engine

import (
	"errors"
	"fmt"
	"time"
)

// A Store keeps items. Its calls come one at a time, and an error ends the crawl.
type Store[Item any] interface {
	Write(batch []Item) error

	// Close is told whether the run was a good one. If not, its items may be
	// only a part, which should not take the place of an earlier run's.
	Close(complete bool) error
}

// An Opener is a [Store] that Run opens before the first request, and closes
// only if that succeeded. All the built-in stores are Openers.
//
// Open returns how many items an earlier run left. A run is not a good one if it
// fails, or if it missed pages that another run may get, and has fewer items
// than that by more than a twentieth.
type Opener interface {
	Open() (earlier int, err error)
}

// openAll opens the stores, and returns the most items that any holds already.
// If one fails, it closes the rest.
func openAll[Item any](stores []Store[Item]) (earlier int, err error) {
	var opened []Store[Item]
	for _, store := range stores {
		openErr := userCode.Try(func() (err error) {
			if opener, ok := store.(Opener); ok {
				var n int
				n, err = opener.Open()
				earlier = max(earlier, n)
			}
			return err
		})
		if openErr == nil {
			opened = append(opened, store)
		}
		err = errors.Join(err, openErr)
	}
	if err != nil {
		return 0, errors.Join(fmt.Errorf("opening the stores: %w", err), closeAll(opened, false))
	}
	return earlier, nil
}

// A batch goes to the stores when it is this large, or this old.
const (
	batchSize = 256
	batchWait = 100 * time.Millisecond
)

// startStores writes items to the stores in batches, and calls stop if that
// fails. flush writes the rest.
func (e *engine[Item]) startStores(stop func(error)) (flush func() error) {
	items, done := make(chan Item, batchSize), make(chan struct{})
	e.toStores = items
	var failure error
	go func() {
		defer close(done)
		for first := range items {
			batch := gather(first, items)
			taken := len(batch)
			for _, store := range e.Stores { // one that fails must not cost the others their items
				if err := userCode.Try(func() error { return store.Write(batch) }); err != nil {
					taken = 0
					if failure == nil {
						failure = fmt.Errorf("storing items: %w", err)
						stop(failure)
					}
				}
			}
			e.stored.Add(int64(taken))
		}
	}()
	return func() error {
		close(items)
		<-done
		return failure
	}
}

// gather returns a batch that begins with first.
func gather[Item any](first Item, items <-chan Item) []Item {
	batch, deadline := []Item{first}, time.After(batchWait)
	for len(batch) < batchSize {
		select {
		case item, ok := <-items:
			if !ok {
				return batch
			}
			batch = append(batch, item)
		case <-deadline:
			return batch
		}
	}
	return batch
}

func closeAll[Item any](stores []Store[Item], complete bool) (err error) {
	for _, store := range stores {
		err = errors.Join(err, userCode.Try(func() error { return store.Close(complete) }))
	}
	return err
}
