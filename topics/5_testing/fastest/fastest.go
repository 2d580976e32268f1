//go:build !broken

// Package fastest takes one answer of several, and leaves no goroutine stuck.
package fastest

// Ask asks every replica, of which there must be one, and returns the first answer.
func Ask(replicas ...func() string) string {
	answers := make(chan string, len(replicas)) // room for those that lose
	for _, replica := range replicas {
		go func() { answers <- replica() }()
	}
	return <-answers
}
