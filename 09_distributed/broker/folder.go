package broker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// Format is the version of all that is stored: the folder, and the streams.
const Format = 2

// What a folder holds.
const (
	labelFile = "spiderlab.json"
	draftFile = "spiderlab.json.new"
	lockFile  = "spiderlab.lock"
	storeDir  = "jetstream" // the server's own name for it
)

// A label says what a folder is for.
type label struct {
	Format int    `json:"format"`
	Holds  string `json:"holds"`
}

// CheckFormat returns an error unless this program can read the given version.
func CheckFormat(format int) error {
	if format < 1 || format > Format {
		return fmt.Errorf("its format is version %d, and this program reads only versions 1 to %d", format, Format)
	}
	return nil
}

// claim locks dir for this process, and labels it with today's format. It leaves
// a folder that it refuses as it was. The system drops the lock of a process that dies.
func claim(dir, holds string) (_ *flock.Flock, err error) {
	if _, err := inspect(dir, holds); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	if ok, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !ok {
		return nil, errors.New("another process is using it (processes share a crawl with -nats)")
	}
	upToDate, err := inspect(dir, holds) // again: another process may have come and gone
	if err == nil && !upToDate {
		err = writeLabel(dir, holds)
	}
	if err == nil {
		err = removeIndexes(dir)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return lock, nil
}

// inspect returns an error unless dir is missing, empty or labelled as wanted.
func inspect(dir, holds string) (upToDate bool, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	text, err := os.ReadFile(filepath.Join(dir, labelFile))
	if errors.Is(err, fs.ErrNotExist) {
		for _, entry := range entries {
			if !slices.Contains([]string{lockFile, draftFile}, entry.Name()) {
				return false, fmt.Errorf("it holds other files, such as %q: name a new or empty folder", entry.Name())
			}
		}
		return false, nil
	} else if err != nil {
		return false, err
	}
	var l label
	if err := json.Unmarshal(text, &l); err != nil {
		return false, fmt.Errorf("%s is damaged: %w", labelFile, err)
	}
	if err := CheckFormat(l.Format); err != nil {
		return false, err
	}
	if l.Holds != holds {
		return false, fmt.Errorf("it holds %s, not %s: name another folder", l.Holds, holds)
	}
	return l.Format == Format, nil
}

// writeLabel syncs a draft and renames it, so that no crash or power cut leaves
// half a label, or streams without one.
func writeLabel(dir, holds string) error {
	text, err := json.Marshal(label{Format, holds})
	if err != nil {
		return err
	}
	draft, err := os.OpenFile(filepath.Join(dir, draftFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(append(text, '\n'))
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), filepath.Join(dir, labelFile)); err != nil {
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	_ = folder.Sync() // not every system can sync a folder
	return folder.Close()
}

// removeIndexes makes the server rebuild each stream's index from its messages.
// After a power cut, an index may list some that never reached the disk.
func removeIndexes(dir string) error {
	indexes, err := fs.Glob(os.DirFS(dir), storeDir+"/*/streams/*/msgs/index.db")
	for _, index := range indexes {
		err = errors.Join(err, os.Remove(filepath.Join(dir, index)))
	}
	return err
}

// empty makes a claimed folder free for any use.
func empty(dir string) error {
	if err := os.RemoveAll(filepath.Join(dir, storeDir)); err != nil {
		return err
	}
	return os.Remove(filepath.Join(dir, labelFile))
}
