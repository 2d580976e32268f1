//go:build !broken

package seats

// Book takes n seats, if so many are left.
func (s *Show) Book(n int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.left < n {
		return false
	}
	s.left -= n
	return true
}
