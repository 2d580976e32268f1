// Package old is for a Go in which a loop's turns share one variable.
package old_test

import "testing"

func TestCapture(t *testing.T) {
	results := make(chan int)
	for _, n := range []int{1, 2} {
		go func() { results <- n }()
	}
	if sum := <-results + <-results; sum != 3 {
		t.Errorf("the sum is %d", sum)
	}
}
