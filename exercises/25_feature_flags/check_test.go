//go:build ignore

package main

import (
	"sync"
	"testing"
)

func TestChangesDuringARequest(t *testing.T) {
	store := NewStore()
	store.Grant("dark", "ann")
	store.Grant("dark", "bob")

	var wg sync.WaitGroup
	wg.Go(func() {
		flags := store.Snapshot()
		for _, user := range []string{"ann", "cy"} {
			if first, second := flags.Enabled("dark", user), flags.Enabled("dark", user); first != second {
				t.Errorf("One snapshot was asked twice about %s. It said %t, and then %t.", user, first, second)
			}
		}
	})
	wg.Go(func() { store.Revoke("dark", "ann") })
	wg.Go(func() { store.Grant("dark", "cy") })
	wg.Go(func() { store.Launch("search") })
	wg.Wait()

	now := store.Snapshot()
	if now.Enabled("dark", "ann") || !now.Enabled("dark", "bob") || !now.Enabled("dark", "cy") || !now.Enabled("search", "dee") {
		t.Error("A Revoke, a Grant and a Launch ran at once, and a change was lost.")
	}
}
