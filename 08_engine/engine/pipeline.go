package engine

import "errors"

// A Stage cleans, checks or saves an item. It returns the item for the next
// stage, or [ErrDrop]. Any other error, or a panic, drops the item too, and is
// reported with the URL of its page.
type Stage[Item any] func(Item) (Item, error)

// ErrDrop is a stage's way to say that an item is not wanted.
var ErrDrop = errors.New("drop this item")

// process is the pipeline's work: it takes a page's items through the stages.
func (e *engine[Item]) process(page *Page[Item], out chan<- *Page[Item]) {
	defer func() {
		if len(page.itemErrs) < len(page.items) { // a stage called Goexit
			e.process(page, out)
		} else {
			out <- page
		}
	}()
	for _, item := range page.items[len(page.itemErrs):] {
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
			e.fail(page.task.failure("stage", err, true))
		}
	}
}
