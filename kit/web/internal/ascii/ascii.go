// Package ascii has sets of bytes, for scanning text quickly.
package ascii

// Common members of sets.
const (
	Lower   = "abcdefghijklmnopqrstuvwxyz"
	Letters = Lower + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	Digits  = "0123456789"
)

// A Set says of each byte whether it is a member.
type Set [256]bool

// NewSet returns the set of the bytes in members.
func NewSet(members string) *Set {
	var set Set
	for _, c := range []byte(members) {
		set[c] = true
	}
	return &set
}

// Skip returns the index of the first byte from text[i] on that is not in set.
func (set *Set) Skip(text []byte, i int) int {
	for i < len(text) && set[text[i]] {
		i++
	}
	return i
}

// HasAll reports whether every byte of s is in set.
func (set *Set) HasAll(s string) bool {
	for i := range len(s) {
		if !set[s[i]] {
			return false
		}
	}
	return true
}

// Complement returns the set of all other bytes.
func (set Set) Complement() *Set {
	for c := range set {
		set[c] = !set[c]
	}
	return &set
}
