//go:build ignore

package main

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestNeverResolved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPromise[string]()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if value, err := p.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("Nobody called Resolve, and Wait returned %q, %v. It should wait until its context ends.", value, err)
		}
		p.Then(func(string) { t.Error("Nobody called Resolve, and a callback ran.") })
		synctest.Wait()
	})
}

func TestAllAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPromise[string]()
		got := make(chan string, 10)
		wait := func(ctx context.Context) {
			value, err := p.Wait(ctx)
			if err != nil {
				t.Errorf("The value was there, and Wait returned %v. What if both of a select's cases are ready?", err)
			}
			got <- value
		}
		var a, b bool
		var wg sync.WaitGroup
		wg.Go(func() { wait(t.Context()) })
		wg.Go(func() {
			p.Then(func(value string) { // a callback that uses its promise
				got <- value
				wait(t.Context())
				p.Then(func(value string) { got <- value })
			})
		})
		wg.Go(func() { a = p.Resolve("a") })
		wg.Go(func() { b = p.Resolve("b") })
		wg.Wait()
		synctest.Wait()

		if a == b {
			t.Fatalf("Two calls of Resolve returned %t and %t.", a, b)
		}
		if len(got) != 4 {
			t.Fatalf("Two calls of Wait and two callbacks should get the value, and it was given out %d times.", len(got))
		}
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		wait(ended)
		for range len(got) {
			if value := <-got; value != map[bool]string{true: "a", false: "b"}[a] {
				t.Fatalf("Resolve(a) returned %t and Resolve(b) %t, but someone got %q.", a, b, value)
			}
		}
	})
}
