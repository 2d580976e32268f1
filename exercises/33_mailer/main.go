//go:build ignore

// Review: handlers give their mail to a Mailer, so that no user waits for the
// mail server. When the service shuts down it calls Close, and then exits.
//
//   - Every method may be called from any goroutine, at any time.
//   - Send never waits for the mail server. It refuses a message if limit are
//     under way, or if Close has been called.
//   - A message that Send accepts gets its tries, even if its request ends.
//   - When Close returns, every accepted message has had them.
//
// The code breaks one of these promises. Find the bug by reading, then mend it.
//
//	go run exercises/33_mailer/main.go
//	go run ./exercises check 33
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"
	"sync/atomic"
	"time"
)

var (
	ErrBusy   = errors.New("too much mail is under way")
	ErrClosed = errors.New("the mailer is closed")
)

type Mailer struct {
	deliver    func(ctx context.Context, to string) error
	slots      chan struct{}
	deliveries sync.WaitGroup
	closed     atomic.Bool
}

func NewMailer(limit int, deliver func(ctx context.Context, to string) error) *Mailer {
	return &Mailer{deliver: deliver, slots: make(chan struct{}, limit)}
}

// Send accepts a message, or says why not.
func (m *Mailer) Send(ctx context.Context, to string) error {
	if m.closed.Load() {
		return ErrClosed
	}
	select {
	case m.slots <- struct{}{}:
	default:
		return ErrBusy
	}
	m.deliveries.Go(func() {
		defer func() { <-m.slots }()
		if err := m.try(context.WithoutCancel(ctx), to); err != nil {
			log.Printf("mail to %s: %v", to, err)
		}
	})
	return nil
}

// try makes up to three attempts, of at most ten seconds each.
func (m *Mailer) try(ctx context.Context, to string) (err error) {
	for _, pause := range []time.Duration{0, time.Second, 5 * time.Second} {
		time.Sleep(pause)
		attempt, cancel := context.WithTimeout(ctx, 10*time.Second)
		err = m.deliver(attempt, to)
		cancel()
		if err == nil {
			break
		}
	}
	return err
}

// Close waits for the mail that is under way.
func (m *Mailer) Close() {
	m.closed.Store(true)
	m.deliveries.Wait()
}

func main() {
	mailer := NewMailer(2, func(_ context.Context, to string) error {
		time.Sleep(100 * time.Millisecond)
		fmt.Println("delivered to", to)
		return nil
	})
	for _, to := range []string{"ann", "bob", "cy"} {
		fmt.Println("Send to", to, "returned", mailer.Send(context.Background(), to))
	}
	mailer.Close()
	fmt.Println("Send to dee returned", mailer.Send(context.Background(), "dee"))
}
