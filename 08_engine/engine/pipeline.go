package engine

import (
	"errors"
	"fmt"
	"time"
)

// A Stage cleans, checks or saves an item. It returns the item for the next
// stage, or [ErrDrop]. Any other error, or a panic, drops the item too, and is
// reported with the URL of its page.
type Stage[Item any] func(Item) (Item, error)

// ErrDrop is a stage's way to say that an item is not wanted.
var ErrDrop = errors.New("drop this item")

// A Store keeps items. Its calls come one at a time, and an error ends the crawl.
type Store[Item any] interface {
	Write(batch []Item) error

	// Close is told whether the crawl ran to its end. If not, its items are only
	// a part, which should not take the place of an earlier run's.
	Close(complete bool) error
}

// A batch goes to the stores when it is this large, or this old.
const (
	batchSize = 256
	batchWait = 100 * time.Millisecond
)

// process is the pipeline's work: it takes a page's items through the stages.
func (e *engine[Item]) process(page *Page[Item], out chan<- *Page[Item]) {
	defer func() { out <- page }()
	for _, item := range page.items {
		userCode.Call(func() (err error) {
			for _, stage := range e.Stages {
				if item, err = stage(item); err != nil {
					return err
				}
			}
			if len(e.Stores) > 0 {
				e.toStores <- item // blocks while the stores are behind
			}
			return nil
		}, func(err error) { page.itemErrs = append(page.itemErrs, err) })
	}
}

// countItems adds what the stages did with a page's items to the result.
func (e *engine[Item]) countItems(page *Page[Item]) {
	for _, err := range page.itemErrs {
		switch counts := &e.result.Pipeline; {
		case err == nil:
			counts.Passed++
		case errors.Is(err, ErrDrop):
			counts.Dropped++
		default:
			counts.Errors++
			e.fail(Failure{URL: page.URL, Step: "stage", Err: err, fatal: true})
		}
	}
}

// startStores writes items to the stores in batches, and calls stop if that
// fails. finish writes the rest, closes the stores and says how many they took.
func startStores[Item any](stores []Store[Item], stop func(error)) (_ chan<- Item, finish func(complete bool) (int, error)) {
	items, done := make(chan Item, batchSize), make(chan struct{})
	var stored int
	var failure error
	go func() {
		defer close(done)
		for first := range items {
			batch := gather(first, items)
			taken := len(batch)
			for _, store := range stores { // one that fails must not cost the others their items
				if err := userCode.Try(func() error { return store.Write(batch) }); err != nil {
					taken = 0
					if failure == nil {
						failure = fmt.Errorf("storing items: %w", err)
						stop(failure)
					}
				}
			}
			stored += taken
		}
	}()
	return items, func(complete bool) (int, error) {
		close(items)
		<-done
		return stored, errors.Join(failure, closeAll(stores, complete && failure == nil))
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
