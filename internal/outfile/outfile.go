// Package outfile opens a crawl's output file so that only one run at a time
// can write it, and so that it holds only whole records.
package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
)

// ErrInUse is wrapped by the error of [Open] when another run has the file open.
var ErrInUse = errors.New("in use by another run")

// A File is an output file that this run has locked. The system releases the
// lock when the process ends, however it ends. It is not safe for concurrent use.
type File struct {
	*os.File
	regular bool  // not a pipe or a device
	created bool  // by Open
	size    int64 // of the records written
}

// Open opens the named file for writing, and creates it if it is missing. What
// it holds stays until the first [File.Write]. Pipes and devices are not locked.
func Open(name string) (*File, error) {
	_, err := os.Lstat(name)
	f := &File{created: errors.Is(err, fs.ErrNotExist)}
	// Not os.Create, which also opens for reading: a named pipe would then
	// never report that its reader has left.
	if f.File, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o666); err != nil {
		return nil, err
	}
	if err := f.claim(); err != nil {
		_ = f.File.Close() // nothing was written
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

func (f *File) claim() error {
	opened, err := f.Stat()
	if err != nil || !opened.Mode().IsRegular() {
		return err
	}
	f.regular, f.created = true, f.created && opened.Size() == 0
	if err := lock(f.File); err != nil {
		return err
	}
	// The run that had the lock may have replaced or removed the file meanwhile.
	if named, err := os.Stat(f.Name()); err != nil || !os.SameFile(opened, named) {
		return ErrInUse
	}
	return nil
}

// Write adds whole records. The first call discards what the file held before.
// If a write fails, as on a full disk, none of it stays in the file.
func (f *File) Write(records []byte) (int, error) {
	if !f.regular {
		return f.File.Write(records)
	}
	if f.size == 0 {
		if err := f.Truncate(0); err != nil {
			return 0, err
		}
	}
	if _, err := f.WriteAt(records, f.size); err != nil {
		return 0, errors.Join(err, f.Truncate(f.size))
	}
	f.size += int64(len(records))
	return len(records), nil
}

// Close releases the file. If Open created it and it is still empty, Close removes it.
func (f *File) Close() error {
	if f.created && f.size == 0 {
		return f.CloseAfter(func() error { return os.Remove(f.Name()) })
	}
	return f.File.Close()
}

// CloseAfter runs change, which removes or replaces the file, and closes f.
// It keeps the lock until the change is made, except on Windows, where an open
// file cannot be removed or replaced.
func (f *File) CloseAfter(change func() error) error {
	if runtime.GOOS == "windows" {
		return errors.Join(f.File.Close(), change())
	}
	return errors.Join(change(), f.File.Close())
}
