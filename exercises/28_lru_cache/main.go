//go:build ignore

// Review: a cache of rendered pages, shared by all of a server's requests.
//
//   - Every method may be called from any goroutine.
//   - It holds at most size entries. To make room it drops the one that has
//     gone longest without a Get or a Put.
//   - Stats counts every Get.
//
// The code breaks one of these promises. Find the bug by reading, then mend it.
//
//	go run exercises/28_lru_cache/main.go
//	go run ./exercises check 28
package main

import (
	"container/list"
	"fmt"
	"sync"
	"sync/atomic"
)

type entry struct{ key, value string }

type Cache struct {
	size int

	hits, misses atomic.Int64

	mu     sync.RWMutex
	byKey  map[string]*list.Element // has just the elements of recent
	recent list.List                // of *entry, the latest first
}

func NewCache(size int) *Cache {
	return &Cache{size: size, byKey: map[string]*list.Element{}}
}

// Get returns the value for key, if the cache has it.
func (c *Cache) Get(key string) (string, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	element, ok := c.byKey[key]
	if !ok {
		c.misses.Add(1)
		return "", false
	}
	c.hits.Add(1)
	return c.use(element).value, true
}

// Put adds a value, or replaces one.
func (c *Cache) Put(key, value string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element, ok := c.byKey[key]; ok {
		c.use(element).value = value
		return
	}
	c.byKey[key] = c.recent.PushFront(&entry{key, value})
	if c.recent.Len() > c.size {
		oldest := c.recent.Remove(c.recent.Back()).(*entry)
		delete(c.byKey, oldest.key)
	}
}

// use returns the entry in element. It needs c.mu to be held.
func (c *Cache) use(element *list.Element) *entry {
	c.recent.MoveToFront(element)
	return element.Value.(*entry)
}

// Stats says how many calls of Get found their key, and how many did not.
func (c *Cache) Stats() (hits, misses int64) {
	return c.hits.Load(), c.misses.Load()
}

func main() {
	cache := NewCache(2)
	for _, path := range []string{"/", "/about", "/", "/shop", "/", "/about"} {
		_, ok := cache.Get(path)
		if !ok {
			cache.Put(path, "<h1>"+path+"</h1>")
		}
		fmt.Println(path, "cached:", ok)
	}
	hits, misses := cache.Stats()
	fmt.Println(hits, "hits,", misses, "misses")
}
