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

// A testConn answers after its delay, unless it is closed first.
type testConn struct {
	delay  time.Duration
	once   sync.Once
	closed chan struct{}
}

func newTestConn(delay time.Duration) *testConn {
	return &testConn{delay: delay, closed: make(chan struct{})}
}

func (c *testConn) Close() { c.once.Do(func() { close(c.closed) }) }

func (c *testConn) RoundTrip(string) (string, error) {
	select {
	case <-time.After(c.delay):
		return "yes", nil
	case <-c.closed:
		return "", errors.New("closed")
	}
}

func (c *testConn) isClosed() bool {
	synctest.Wait()
	select {
	case <-c.closed:
		return true
	default:
		return false
	}
}

func TestContextThatNeverEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if answer, err := ask(context.WithoutCancel(t.Context()), newTestConn(time.Second), "well?"); answer != "yes" || err != nil {
			t.Errorf("The answer was yes, and ask returned %q, %v.", answer, err)
		}
	})
}

func TestContextThatEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		conn := newTestConn(0)
		_, err := ask(ctx, conn, "well?")
		cancel()
		if err != nil {
			t.Errorf("The call went well, and ask returned %v.", err)
		}
		if conn.isClosed() {
			t.Error("The context ended after ask had returned, and the connection was closed.")
		}

		began := time.Now()
		ctx, cancel = context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		conn = newTestConn(time.Hour)
		_, err = ask(ctx, conn, "well?")
		if took, closed := time.Since(began), conn.isClosed(); !errors.Is(err, context.DeadlineExceeded) || took != time.Second || !closed {
			t.Errorf("The context ended after 1s. ask returned %v after %v. Connection closed: %t.", err, took, closed)
		}
	})
}
