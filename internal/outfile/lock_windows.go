package outfile

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// lock takes an exclusive lock on f without waiting. Windows keeps readers from
// locked bytes, so it locks one far past the end.
func lock(f *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: math.MaxInt32})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return ErrInUse
	}
	return nil // a file system that has no locks can still be written
}
