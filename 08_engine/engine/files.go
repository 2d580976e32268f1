package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/spiderlab/internal/outfile"
)

// A file is a store of lines.
type file[Item any] struct {
	name    string
	header  string // only CSV has one
	line    func(Item) ([]byte, error)
	typeErr error // why no Item can be written

	target  *outfile.File // the named file, locked while the store is open
	out     *outfile.File // gets the lines: target, or the partial file that may replace it
	written bool
}

func (f *file[Item]) Open() (earlier int, err error) {
	if f.typeErr != nil {
		return 0, f.typeErr
	}
	target, err := outfile.Open(f.name)
	if err != nil {
		return 0, err
	}
	out := target
	old, err := target.Stat()
	if err == nil && old.Mode().IsRegular() && old.Size() > 0 {
		if earlier, err = f.count(); err == nil {
			out, err = openPartial(f.name, old.Mode().Perm())
		}
	}
	if err != nil {
		return 0, errors.Join(err, target.Close())
	}
	f.target, f.out, f.written = target, out, false
	return earlier, nil
}

const partialSuffix = ".partial"

// openPartial opens the file that may replace the named one, or what that links to.
func openPartial(name string, perm fs.FileMode) (*outfile.File, error) {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	out, err := outfile.Open(name + partialSuffix)
	if err != nil {
		return nil, err
	}
	if err := out.Chmod(perm); err != nil {
		return nil, errors.Join(err, out.Close())
	}
	return out, nil
}

// count returns the number of items in the named file.
func (f *file[Item]) count() (items int, err error) {
	in, err := os.Open(f.name)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	isCSV, quoted := f.header != "", false
	if isCSV {
		items--
	}
	for buffer := make([]byte, 64<<10); err == nil; {
		var n int
		n, err = in.Read(buffer)
		for _, b := range buffer[:n] {
			if b == '"' && isCSV { // a cell may hold line breaks
				quoted = !quoted
			} else if b == '\n' && !quoted {
				items++
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return items, nil
	}
	return 0, err
}

func (f *file[Item]) Write(batch []Item) error {
	if f.target == nil { // as when another store wraps this one
		if _, err := f.Open(); err != nil {
			return err
		}
	}
	var lines []byte
	var itemErr error // an item that has no line must not cost the others theirs
	for _, item := range batch {
		if line, err := f.line(item); err != nil {
			itemErr = fmt.Errorf("%s: %w", f.name, err)
		} else {
			lines = append(lines, line...)
		}
	}
	if len(lines) == 0 {
		return itemErr
	}
	if !f.written {
		lines = append([]byte(f.header), lines...)
	}
	if _, err := f.out.Write(lines); err != nil {
		return err
	}
	f.written = true
	return itemErr
}

func (f *file[Item]) Close(complete bool) error {
	target, out := f.target, f.out
	f.target, f.out = nil, nil
	switch {
	case target == nil:
		return nil
	case out == target:
		return target.Close()
	}
	partial, replaced := out.Name(), strings.TrimSuffix(out.Name(), partialSuffix)
	err := errors.Join(out.Sync(), out.Close())
	if err == nil && f.written && complete {
		return target.CloseAfter(func() error { return os.Rename(partial, replaced) })
	}
	if err == nil && f.written {
		err = fmt.Errorf("%s is unchanged; to accept the new items, rename %s to %s", f.name, partial, replaced)
	}
	return errors.Join(err, target.Close())
}
