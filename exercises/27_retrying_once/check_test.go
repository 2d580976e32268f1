//go:build ignore

package main

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
)

func TestFirstConnectFails(t *testing.T) {
	refused := errors.New("refused")
	var running, attempts atomic.Int64
	database := lazy(func() (*Conn, error) {
		if running.Add(1) > 1 {
			t.Error("Two calls of connect ran at once.")
		}
		defer running.Add(-1)
		if attempts.Add(1) == 1 {
			return nil, refused
		}
		return &Conn{Server: "db1"}, nil
	})

	var failures atomic.Int64
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			if conn, err := database(); errors.Is(err, refused) {
				failures.Add(1)
			} else if err != nil || conn == nil || conn.Server != "db1" {
				t.Errorf("A caller got %v and the error %v, which connect never returned.", conn, err)
			}
		})
	}
	wg.Wait()

	if failures.Load() == 0 {
		t.Error("The first connect failed, and no caller got its error.")
	}
	if conn, err := database(); err != nil || conn == nil {
		t.Errorf("Only the first connect fails, yet a later call got %v and the error %v. Is a failure remembered?", conn, err)
	}
	if n := attempts.Load(); n > 2 {
		t.Errorf("connect was called %d times, though the second call succeeded.", n)
	}
}
