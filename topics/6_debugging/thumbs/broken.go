//go:build broken

package thumbs

import "sync"

// A Cache makes each thumbnail once, and keeps it.
type Cache struct {
	render func(id int) []byte
	mu     sync.Mutex
	thumbs map[int][]byte // guarded by mu
}

func New(render func(id int) []byte) *Cache {
	return &Cache{render: render, thumbs: map[int][]byte{}}
}

func (c *Cache) Get(id int) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	thumb, ok := c.thumbs[id]
	if !ok {
		thumb = c.render(id)
		c.thumbs[id] = thumb
	}
	return thumb
}
