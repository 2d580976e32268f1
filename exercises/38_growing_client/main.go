//go:build ignore

// Mend: a service makes its calls through ask, and grows until it is killed.
//
// Run it: it prints a goroutine profile. Find the leaking line from that, before
// you read the code. Then mend ask, and keep both of its promises.
//
//	go run exercises/38_growing_client/main.go
//	go run ./exercises check 38
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// A Conn is a connection from a library that knows nothing of contexts.
type Conn interface {
	RoundTrip(question string) (string, error)
	Close() // makes a RoundTrip that is under way fail
}

// ask sends a question on conn, and returns the answer.
//
//   - If ctx ends during the call, ask closes conn, and returns ctx's error.
//   - If ctx ends after the call, conn stays open: it may be in use again.
func ask(ctx context.Context, conn Conn, question string) (string, error) {
	go func() {
		<-ctx.Done()
		conn.Close()
	}()
	answer, err := conn.RoundTrip(question)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return answer, err
}

type echo struct{}

func (echo) RoundTrip(question string) (string, error) { return question, nil }
func (echo) Close()                                    {}

func main() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for range 4 {
		go poll(ctx, echo{})
	}
	for range 3 {
		time.Sleep(300 * time.Millisecond)
		fmt.Println(runtime.NumGoroutine(), "goroutines")
	}
	_ = pprof.Lookup("goroutine").WriteTo(os.Stdout, 1)
}

func poll(ctx context.Context, conn Conn) {
	for {
		if _, err := ask(ctx, conn, "any news?"); err != nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}
