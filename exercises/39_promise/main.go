//go:build ignore

// Build: a Promise is a future that anyone may resolve. It is how a client waits
// for a reply that another goroutine reads from the connection.
//
// Make each method do what its comment says, from any number of goroutines.
//
//	go run exercises/39_promise/main.go
//	go run ./exercises check 39
package main

import (
	"context"
	"fmt"
	"time"
)

type Promise[T any] struct {
	value T // TODO: and what else?
}

func NewPromise[T any]() *Promise[T] { return &Promise[T]{} }

// Resolve sets the value. Only the first call does so, and returns true.
func (p *Promise[T]) Resolve(value T) bool {
	p.value = value
	return true
}

// Wait waits for the value, or returns ctx's error if that ends first. If the
// value is there already, Wait returns it whatever the state of ctx.
func (p *Promise[T]) Wait(ctx context.Context) (T, error) {
	return p.value, ctx.Err()
}

// Then has f called once with the value, as soon as there is one. It does not wait
// for that. f may call any method of p. A promise that is never resolved must
// leave no goroutine behind.
func (p *Promise[T]) Then(f func(T)) {
	f(p.value)
}

// Both lines should say "pong".
func main() {
	reply := NewPromise[string]()
	reply.Then(func(value string) { fmt.Printf("the callback got %q\n", value) })
	time.AfterFunc(50*time.Millisecond, func() { reply.Resolve("pong") })
	value, err := reply.Wait(context.Background())
	fmt.Printf("Wait returned %q, %v\n", value, err)
	time.Sleep(100 * time.Millisecond) // only so that you see the callback's line
}
