//go:build !broken

// Package batch puts a time limit on a loop.
package batch

import "time"

// Collect returns what arrives within d, or until in is closed.
func Collect(in <-chan string, d time.Duration) (batch []string) {
	deadline := time.After(d)
	for {
		select {
		case s, ok := <-in:
			if !ok {
				return batch
			}
			batch = append(batch, s)
		case <-deadline:
			return batch
		}
	}
}
