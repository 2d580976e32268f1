//go:build unix

package outfile

import (
	"errors"
	"os"
	"syscall"
)

// lock takes an exclusive lock on f without waiting. It does not hinder readers.
func lock(f *os.File) error {
	err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return ErrInUse
	}
	return nil // a file system that has no locks can still be written
}
