//go:build !broken

// Package fastest takes one answer of several, and leaves no goroutine stuck.
package fastest

// Ask asks one or more replicas, and returns the first answer.
func Ask(replicas ...func() string) string {
	answers := make(chan string, len(replicas)) // room for those that lose
	for _, replica := range replicas {
		go func() { answers <- replica() }()
	}
	return <-answers
}
