package routes

import (
	"sync"
	"testing"
)

func TestReadDuringAChange(t *testing.T) {
	table := &Table{servers: map[string]string{"/": "old"}}
	var wg sync.WaitGroup
	wg.Go(func() { table.Set("/", "new") })
	if !table.Together("/a", "/b") {
		t.Error("/a and /b both fall back to /, yet have different servers")
	}
	wg.Wait()
	if got := table.Get("/a"); got != "new" {
		t.Errorf("/a is on %q, want new", got)
	}
}
