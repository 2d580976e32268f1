//go:build ignore

package main

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
)

// A testWorld is the broker, the bank and the books, as one invoice meets them.
type testWorld struct {
	mu            sync.Mutex
	keys          map[string]bool // that the bank has paid with
	deliveries    int
	cents         int
	acked, marked bool
	story         []string
}

// deliver gives the invoice to a worker. Its call number failAt returns an error,
// with or without having had its effect. If it dies, no later call gets through.
func (w *testWorld) deliver(invoice string, failAt int, effect, dies bool) {
	w.mu.Lock()
	w.deliveries++
	tag := fmt.Sprint(invoice, "-delivery-", w.deliveries)
	w.story = append(w.story, tag+" arrives")
	w.mu.Unlock()

	calls := 0
	call := func(name string, do func()) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		switch calls++; {
		case calls > failAt && dies:
		case calls == failAt && !effect:
			w.story = append(w.story, "  "+name+" does not get through")
		case calls == failAt:
			do()
			w.story = append(w.story, "  "+name+" is done, but its answer is lost")
		default:
			do()
			w.story = append(w.story, "  "+name)
			return nil
		}
		if calls == failAt && dies {
			w.story = append(w.story, "  the process dies")
		}
		return errors.New("no answer")
	}
	_ = handle(Delivery{tag, invoice, "ann", 500}, Services{
		Ack: func(acked string) error { return call("Ack", func() { w.acked = w.acked || acked == tag }) },
		MarkPaid: func(number string) error {
			return call("MarkPaid", func() { w.marked = w.marked || number == invoice })
		},
		IsPaid: func(string) (paid bool, err error) {
			err = call("IsPaid", func() { paid = w.marked })
			return paid && err == nil, err
		},
		Pay: func(key, _ string, cents int) error {
			return call("Pay with the key "+key, func() {
				if !w.keys[key] {
					w.keys[key] = true
					w.cents += cents
				}
			})
		},
	})
}

// finish delivers the invoice once more if it is not acknowledged, and judges the result.
func (w *testWorld) finish(t *testing.T, invoice string) {
	t.Helper()
	if !w.acked {
		w.deliver(invoice, 0, false, false)
	}
	if w.cents != 500 || !w.marked || !w.acked {
		t.Fatalf("An invoice for 500 cents was paid %d. Marked as paid: %t. Acknowledged: %t.\n%s", w.cents, w.marked, w.acked, strings.Join(w.story, "\n"))
	}
}

func TestFailures(t *testing.T) {
	keys, n := map[string]bool{}, 0 // one bank for all: Ann sends many invoices for the same sum
	for _, dies := range []bool{false, true} {
		for failAt := 1; failAt <= 5; failAt++ {
			for _, effect := range []bool{false, true} {
				n++
				w, invoice := &testWorld{keys: keys}, fmt.Sprint("invoice-", n)
				w.deliver(invoice, failAt, effect, dies)
				w.finish(t, invoice)
			}
		}
	}
}

func TestTwoWorkersHaveIt(t *testing.T) {
	w := &testWorld{keys: map[string]bool{}}
	var workers sync.WaitGroup
	workers.Go(func() { w.deliver("invoice-0", 0, false, false) })
	workers.Go(func() { w.deliver("invoice-0", 0, false, false) })
	workers.Wait()
	w.finish(t, "invoice-0")
}
