//go:build ignore

// Mend: totalSize adds up the files in a tree of folders, with up to limit calls
// of list at once. It passed its tests. On the first real disk it hung.
//
// Run it: after a second it prints a goroutine dump. Name the circle of waits
// from the dump, before you read the code. Then make it end on any tree, and
// still list several folders at once.
//
//	go run exercises/37_hung_walk/main.go
//	go run ./exercises check 37
package main

import (
	"fmt"
	"os"
	"runtime/pprof"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Listing is what one folder holds.
type Listing struct {
	Bytes   int64    // in its own files
	Folders []string // the paths of those in it
}

// totalSize returns the size of all that is under root, or an error from list.
func totalSize(root string, limit int, list func(path string) (Listing, error)) (int64, error) {
	var total atomic.Int64
	var walkers errgroup.Group
	walkers.SetLimit(limit)

	var walk func(path string) error
	walk = func(path string) error {
		listing, err := list(path)
		if err != nil {
			return err
		}
		total.Add(listing.Bytes)
		for _, folder := range listing.Folders {
			walkers.Go(func() error { return walk(folder) })
		}
		return nil
	}
	walkers.Go(func() error { return walk(root) })
	err := walkers.Wait()
	return total.Load(), err
}

func main() {
	time.AfterFunc(time.Second, func() {
		fmt.Println("No answer after a second. The goroutines, with equal stacks counted together:")
		_ = pprof.Lookup("goroutine").WriteTo(os.Stdout, 1)
		os.Exit(1)
	})
	fmt.Println(totalSize("disk", 4, func(path string) (Listing, error) { // 40 folders
		time.Sleep(5 * time.Millisecond)
		if strings.Count(path, "/") == 3 {
			return Listing{Bytes: 1000}, nil
		}
		return Listing{Folders: []string{path + "/a", path + "/b", path + "/c"}}, nil
	}))
}
