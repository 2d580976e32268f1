//go:build ignore

package main

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestTrees(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tree := map[string][]string{"/": {"/a", "/b"}, "/a": {"/a/x", "/a/y"}, "/b": {"/b/x"}}
		var running atomic.Int64
		began := time.Now()
		total, err := totalSize("/", 2, func(path string) (Listing, error) {
			if n := running.Add(1); n > 2 {
				t.Errorf("%d calls of list ran at once, and the limit is 2.", n)
			}
			defer running.Add(-1)
			time.Sleep(time.Second)
			return Listing{Bytes: 10, Folders: tree[path]}, nil
		})
		if total != 60 || err != nil {
			t.Errorf("6 folders hold 10 bytes each, and totalSize returned %d, %v.", total, err)
		}
		if took := time.Since(began); took >= 6*time.Second {
			t.Errorf("6 folders of 1s each took %v, with a limit of 2. Are any two listed at once?", took)
		}

		denied := errors.New("permission denied")
		_, err = totalSize("/", 1, func(path string) (Listing, error) {
			if path == "/a" {
				return Listing{}, denied
			}
			return Listing{Folders: tree[path]}, nil
		})
		if !errors.Is(err, denied) {
			t.Errorf("list failed for /a, and totalSize returned the error %v.", err)
		}
	})
}
