//go:build !broken

// Package thumbs is a cache in which a slow entry holds up no other.
package thumbs

import "sync"

// A Cache makes each thumbnail once, and keeps it.
type Cache struct {
	render func(id int) []byte
	mu     sync.Mutex
	thumbs map[int]func() []byte // guarded by mu
}

func New(render func(id int) []byte) *Cache {
	return &Cache{render: render, thumbs: map[int]func() []byte{}}
}

func (c *Cache) Get(id int) []byte {
	c.mu.Lock()
	thumb, ok := c.thumbs[id]
	if !ok {
		thumb = sync.OnceValue(func() []byte { return c.render(id) })
		c.thumbs[id] = thumb
	}
	c.mu.Unlock()
	return thumb() // the first caller renders, and only callers with this id wait
}
