//go:build ignore

package main

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestOneConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(1)
		held, _ := pool.Get(t.Context())

		patient, stop := context.WithTimeout(t.Context(), time.Hour)
		defer stop()
		early, cancelEarly := context.WithCancel(patient)
		late, cancelLate := context.WithCancel(patient)
		served := make(chan string, 4)
		var wg sync.WaitGroup
		borrow := func(ctx context.Context, name string) {
			wg.Go(func() {
				if conn, err := pool.Get(ctx); err == nil {
					served <- name
					pool.Put(conn)
				}
			})
			synctest.Wait()
		}
		borrow(late, "late")
		borrow(patient, "ann")
		borrow(patient, "bob")
		gaveUp := make(chan error, 1)
		wg.Go(func() {
			_, err := pool.Get(early)
			gaveUp <- err
		})
		cancelEarly()
		if err := <-gaveUp; err == nil || patient.Err() != nil {
			t.Error("The only connection was out, and a Get that was cancelled did not return an error at once.")
		}

		wg.Go(cancelLate)
		pool.Put(held)
		wg.Wait()
		close(served)
		var order []string
		for name := range served {
			if name != "late" { // it may be served or not
				order = append(order, name)
			}
		}
		if len(order) < 2 {
			t.Fatal("The only connection was put back, and nobody has it. Yet a caller waited an hour for it in vain.")
		}
		if !slices.IsSorted(order) {
			t.Errorf("ann came before bob, and they were served in the order %v.", order)
		}
		if _, err := pool.Get(patient); err != nil {
			t.Fatal("The only connection was put back, and cannot be borrowed again.")
		}
		if _, err := pool.Get(patient); err == nil {
			t.Error("A pool of one connection lent two at once.")
		}
	})
}
