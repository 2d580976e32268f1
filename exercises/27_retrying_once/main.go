//go:build ignore

// Build: a service connects to its database on first use. With sync.OnceValues,
// one failure at a bad moment is the answer for ever.
//
// lazy returns a function that any goroutine may call to get the connection.
//
//   - Only one connect runs at a time, and other callers wait for it.
//   - After a success connect is never called again, and all get that Conn.
//   - A failure is not remembered: a later call tries again.
//
// When that passes, see if callers can do without a lock once it is connected.
//
//	go run exercises/27_retrying_once/main.go
//	go run ./exercises check 27
package main

import (
	"errors"
	"fmt"
	"sync"
)

type Conn struct{ Server string }

func lazy(connect func() (*Conn, error)) func() (*Conn, error) {
	// TODO: keep only a success.
	return sync.OnceValues(connect)
}

func main() {
	attempts := 0
	database := lazy(func() (*Conn, error) {
		if attempts++; attempts == 1 {
			return nil, errors.New("the database is still starting")
		}
		return &Conn{Server: "db1"}, nil
	})
	for range 3 {
		fmt.Println(database())
	}
	fmt.Println("attempts to connect:", attempts)
}
