//go:build ignore

package main

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestShutdownAmidRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var accepted, delivered atomic.Int64
		mailer := NewMailer(2, func(ctx context.Context, _ string) error {
			time.Sleep(time.Second)
			if ctx.Err() == nil {
				delivered.Add(1)
			}
			return ctx.Err()
		})
		send := func() error {
			request, end := context.WithCancel(t.Context())
			defer end()
			began := time.Now()
			err := mailer.Send(request, "ann")
			if err == nil {
				accepted.Add(1)
			}
			if waited := time.Since(began); waited > 0 {
				t.Errorf("Send waited %v for the mail server.", waited)
			}
			return err
		}

		if first, second, third := send(), send(), send(); first != nil || second != nil || !errors.Is(third, ErrBusy) {
			t.Errorf("With a limit of 2, three calls of Send returned %v, %v and %v.", first, second, third)
		}
		time.Sleep(time.Minute)

		var handlers sync.WaitGroup
		handlers.Go(func() { _ = send() })
		handlers.Go(func() { _ = send() })
		mailer.Close()
		atClose := delivered.Load()
		handlers.Wait()
		if n := accepted.Load(); atClose != n {
			t.Errorf("Send accepted %d messages, and Close returned when %d had been delivered.", n, atClose)
		}
		if err := send(); !errors.Is(err, ErrClosed) {
			t.Errorf("After Close, Send returned %v.", err)
		}
		time.Sleep(time.Minute)
	})
}
