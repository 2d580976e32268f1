//go:build ignore

// Mend: workers on several machines take invoices from a broker, and pay them.
// Some were paid twice, so somebody moved the Ack to the top. Now some are never
// paid, and a few are still paid twice.
//
// The broker delivers an invoice until it is acknowledged: again after an error
// or a crash, and also while a slow worker still has it. A process can die at
// any line, and a call that returns an error may have had its effect.
//
// Have each invoice paid exactly once, and marked as paid.
//
//	go run exercises/41_paid_twice/main.go
//	go run ./exercises check 41
package main

import (
	"errors"
	"fmt"
)

// A Delivery is one arrival of an invoice at a worker.
type Delivery struct {
	Tag     string // the broker's name for this delivery
	Invoice string // the invoice's number
	Payee   string
	Cents   int
}

// Services are calls to other machines.
type Services struct {
	Ack      func(tag string) error
	Pay      func(key, payee string, cents int) error // does nothing if it has paid with this key before
	IsPaid   func(invoice string) (bool, error)       // asks our own books
	MarkPaid func(invoice string) error               // writes to them; a repeat is harmless
}

func handle(d Delivery, s Services) error {
	if err := s.Ack(d.Tag); err != nil {
		return err
	}
	if paid, err := s.IsPaid(d.Invoice); err != nil || paid {
		return err
	}
	if err := s.Pay(d.Tag, d.Payee, d.Cents); err != nil {
		return err
	}
	return s.MarkPaid(d.Invoice)
}

// main plays one invoice, on a day when the bank's first answer is lost.
func main() {
	var acked, marked bool
	payments := map[string]int{}
	for n := 1; !acked && n <= 5; n++ {
		err := handle(Delivery{fmt.Sprint("delivery-", n), "invoice-7", "ann", 500}, Services{
			Ack:      func(string) error { acked = true; return nil },
			IsPaid:   func(string) (bool, error) { return marked, nil },
			MarkPaid: func(string) error { marked = true; return nil },
			Pay: func(key, _ string, cents int) error {
				if payments[key] = cents; n == 1 {
					return errors.New("the bank's answer was lost")
				}
				return nil
			},
		})
		fmt.Println("delivery", n, "returned", err)
	}
	fmt.Println("payments:", payments, "marked as paid:", marked)
}
