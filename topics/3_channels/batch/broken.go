//go:build broken

package batch

import "time"

// Collect returns what arrives within d, or until in is closed.
func Collect(in <-chan string, d time.Duration) (batch []string) {
	for {
		select {
		case s, ok := <-in:
			if !ok {
				return batch
			}
			batch = append(batch, s)
		case <-time.After(d):
			return batch
		}
	}
}
