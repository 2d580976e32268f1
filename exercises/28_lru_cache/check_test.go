//go:build ignore

package main

import (
	"sync"
	"testing"
)

func TestRequestsAtOnce(t *testing.T) {
	cache := NewCache(3)
	for _, key := range []string{"a", "b", "c"} {
		cache.Put(key, "old")
	}
	var wg sync.WaitGroup
	for _, key := range []string{"a", "b"} {
		wg.Go(func() {
			if value, ok := cache.Get(key); !ok || value != "old" && value != "new" {
				t.Errorf("Get(%q) returned %q, %t, though the cache has that key.", key, value, ok)
			}
		})
	}
	wg.Go(func() { cache.Put("a", "new") })
	wg.Go(func() { cache.Stats() })
	wg.Wait()

	cache.Put("d", "new")
	if _, ok := cache.Get("c"); ok {
		t.Error("a and b were used after c, yet c was not the one to be dropped.")
	}
	if hits, misses := cache.Stats(); hits != 2 || misses != 1 {
		t.Errorf("After 2 hits and 1 miss, Stats says %d and %d.", hits, misses)
	}
}
