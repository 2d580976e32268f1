//go:build broken

package fastest

// Ask asks every replica, of which there must be one, and returns the first answer.
func Ask(replicas ...func() string) string {
	answers := make(chan string)
	for _, replica := range replicas {
		go func() { answers <- replica() }()
	}
	return <-answers
}
