package shutdown

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestARequestFinishes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if finished, err := stopDuring(t, 3*time.Second); !finished || err != nil {
			t.Errorf("Serve returned %v; the request had finished: %t", err, finished)
		}
	})
}

func TestGraceRunsOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if finished, err := stopDuring(t, time.Hour); finished || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Serve returned %v; the request had finished: %t", err, finished)
		}
	})
}

// stopDuring stops a server 1 s into a request that takes d, with 10 s of grace.
// It reports whether the request had finished when Serve returned.
func stopDuring(t *testing.T, d time.Duration) (bool, error) {
	var finished atomic.Bool
	server := &http.Server{Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(d):
			finished.Store(true)
		case <-r.Context().Done():
		}
	})}

	client, conn := net.Pipe() // virtual time would not pass during a wait on a real socket
	defer client.Close()
	go func() {
		fmt.Fprint(client, "GET / HTTP/1.1\r\nHost: test\r\n\r\n")
		_, _ = io.Copy(io.Discard, client)
	}()
	l := make(listener, 1)
	l <- conn

	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(time.Second, cancel)
	t.Cleanup(func() { time.Sleep(time.Minute) }) // lets a Serve that returned too soon wind down
	err := Serve(ctx, server, l, 10*time.Second)
	return finished.Load(), err
}

// A listener accepts the connections that are sent to it.
type listener chan net.Conn

func (l listener) Accept() (net.Conn, error) {
	if conn, ok := <-l; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l listener) Close() error   { close(l); return nil }
func (l listener) Addr() net.Addr { return &net.TCPAddr{} }
