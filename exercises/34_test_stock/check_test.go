//go:build ignore

package main

import "testing"

// TestExercise runs the tests in main.go.
func TestExercise(t *testing.T) {
	t.Run("TestStock", TestStock)
}
