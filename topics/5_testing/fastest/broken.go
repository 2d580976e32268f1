//go:build broken

package fastest

// Ask asks one or more replicas, and returns the first answer.
func Ask(replicas ...func() string) string {
	answers := make(chan string)
	for _, replica := range replicas {
		go func() { answers <- replica() }()
	}
	return <-answers
}
