//go:build !broken

package routes

// Together reports whether one server has both paths.
func (t *Table) Together(a, b string) bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.get(a) == t.get(b)
}
