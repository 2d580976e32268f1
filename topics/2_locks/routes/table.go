// Package routes keeps a map that is often read and seldom changed.
package routes

import "sync"

// A Table says which server has each path.
type Table struct {
	mu      sync.RWMutex
	servers map[string]string // guarded by mu
}

func (t *Table) Set(path, server string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.servers[path] = server
}

func (t *Table) Get(path string) string {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.get(path)
}

// get needs t.mu to be held.
func (t *Table) get(path string) string {
	if server, ok := t.servers[path]; ok {
		return server
	}
	return t.servers["/"]
}
