// Package votes keeps a map under a lock.
package votes

import "sync"

// A Poll counts votes. It must not be copied.
type Poll struct {
	mu    sync.Mutex
	votes map[string]int // guarded by mu
}
