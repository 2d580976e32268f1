//go:build ignore

package main

import (
	"testing"

	exerciseCheck "example.com/spiderlab/exercises/internal/check"
)

func TestExercise(t *testing.T) { exerciseCheck.NoWait(t, crawl) }
