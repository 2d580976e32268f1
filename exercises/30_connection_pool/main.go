//go:build ignore

// Review: a pool lends a fixed set of connections to a server's requests.
//
//   - Every method may be called from any goroutine.
//   - A connection has one borrower at a time, and after Put it can be borrowed again.
//   - Callers that have to wait are served in the order that they came.
//   - A Get whose context ends stops waiting. If it returns an error, its
//     caller has nothing to put back.
//
// The code breaks one of these promises. Find the bug by reading, then mend it.
//
//	go run exercises/30_connection_pool/main.go
//	go run ./exercises check 30
package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

type Conn struct{ ID int }

type Pool struct {
	mu      sync.Mutex
	idle    []*Conn      // empty if anyone waits
	waiters []chan *Conn // the oldest first
}

func NewPool(size int) *Pool {
	p := &Pool{}
	for id := range size {
		p.idle = append(p.idle, &Conn{ID: id})
	}
	return p
}

// Get borrows a connection, and waits for one if it must.
func (p *Pool) Get(ctx context.Context) (*Conn, error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		conn := p.idle[last] // the one that was used most recently
		p.idle = p.idle[:last]
		p.mu.Unlock()
		return conn, nil
	}
	turn := make(chan *Conn, 1) // with room, so that Put never waits
	p.waiters = append(p.waiters, turn)
	p.mu.Unlock()

	select {
	case conn := <-turn:
		return conn, nil
	case <-ctx.Done():
		p.leave(turn)
		return nil, ctx.Err()
	}
}

// leave takes a waiter out of the line.
func (p *Pool) leave(turn chan *Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.waiters, turn); i >= 0 {
		p.waiters = slices.Delete(p.waiters, i, i+1)
	}
}

// Put gives a connection back.
func (p *Pool) Put(conn *Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.waiters) == 0 {
		p.idle = append(p.idle, conn)
		return
	}
	p.waiters[0] <- conn
	p.waiters = p.waiters[1:]
}

func main() {
	pool := NewPool(2)
	ctx, cancel := context.WithTimeout(context.Background(), 150*time.Millisecond)
	defer cancel()
	var requests sync.WaitGroup
	for n := range 6 {
		requests.Go(func() {
			conn, err := pool.Get(ctx)
			if err != nil {
				fmt.Println("request", n, "gave up:", err)
				return
			}
			defer pool.Put(conn)
			fmt.Println("request", n, "has connection", conn.ID)
			time.Sleep(100 * time.Millisecond)
		})
	}
	requests.Wait()
}
