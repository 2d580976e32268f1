//go:build broken

package seats

// Book takes n seats, if so many are left.
func (s *Show) Book(n int) bool {
	if s.Left() < n {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.left -= n
	return true
}
