// Package sqlite stores a spider's items in an SQLite table. It is apart from
// package engine so that only those who use SQLite compile it. It needs no cgo.
package sqlite

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"example.com/spiderlab/08_engine/engine"
	"example.com/spiderlab/08_engine/engine/internal/columns"
	"example.com/spiderlab/internal/outfile"
)

// Table returns a store that writes a row for each item, with a column for each
// field of the struct Item that JSON would have.
//
// Each batch is a transaction. If an earlier run made the table, the rows go to
// name_partial, which takes its place only after a good run: see [engine.Opener].
// A table that someone else made, or added a column to, is refused.
func Table[Item any](file, name string) engine.Store[Item] {
	return &table[Item]{file: file, name: name}
}

type table[Item any] struct {
	file, name string

	lock    *outfile.File // nil unless the store is open
	db      *sql.DB
	columns []columns.Column
	filling string // the table that gets the rows, once it exists
}

func (t *table[Item]) Open() (earlier int, err error) {
	if t.file == "" {
		return 0, errors.New("the database needs a file name") // or SQLite would use one that vanishes
	}
	cols, err := columns.Of[Item]()
	if err != nil {
		return 0, err
	}
	// The lock is on a file of its own, so that other runs may fill other tables.
	path, noFile := filepath.EvalSymlinks(t.file)
	lock, err := outfile.Open(cmp.Or(path, t.file) + "-" + url.QueryEscape(strings.ToLower(t.name)) + ".lock")
	if err != nil {
		return 0, fmt.Errorf("the table %s in %s: %w", t.name, t.file, err)
	}
	t.lock, t.columns, t.filling = lock, cols, ""
	// Escaped, as a name may hold ? or #. Wait for whoever is reading the file.
	t.db, err = sql.Open("sqlite", "file:"+url.PathEscape(t.file)+"?_pragma=busy_timeout(30000)&_txlock=immediate")
	if err != nil {
		return 0, errors.Join(err, t.unlock())
	}
	if noFile != nil {
		return 0, nil // make no database until there is a row
	}
	// Find out now, not at the first write, whether the table can be made.
	errTrial := errors.New("only a trial") // rolls the transaction back
	err = t.transact(func(tx *sql.Tx) error {
		filling, err := create(tx, t.name, cols)
		if err == nil && filling != t.name {
			err = tx.QueryRow("SELECT count(*) FROM " + quote(t.name)).Scan(&earlier)
		}
		return cmp.Or(err, errTrial)
	})
	if !errors.Is(err, errTrial) {
		return 0, errors.Join(err, t.Close(false))
	}
	return earlier, nil
}

func (t *table[Item]) Write(batch []Item) error {
	if t.lock == nil { // as when another store wraps this one
		if _, err := t.Open(); err != nil {
			return err
		}
	}
	var rows [][]any
	var itemErr error // an item that has no row must not cost the others theirs
	for _, item := range batch {
		if row, err := t.row(item); err != nil {
			itemErr = fmt.Errorf("%s: %w", t.file, err)
		} else {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return itemErr
	}
	filling := t.filling
	err := t.transact(func(tx *sql.Tx) (err error) {
		if filling == "" {
			if filling, err = create(tx, t.name, t.columns); err != nil {
				return err
			}
		}
		return insert(tx, filling, rows)
	})
	if err != nil {
		return err
	}
	t.filling = filling
	return itemErr
}

// row returns item's values, if SQLite can keep them all.
func (t *table[Item]) row(item Item) ([]any, error) {
	values, err := columns.Values(t.columns, item)
	row := make([]any, len(values))
	for i, value := range values {
		n, _ := value.(uint64)
		x, _ := value.(float64)
		if n > math.MaxInt64 || math.IsNaN(x) {
			return nil, fmt.Errorf("column %s: SQLite cannot keep the number %v; make the field a string", t.columns[i].Name, value)
		}
		row[i] = value
	}
	return row, err
}

func (t *table[Item]) Close(complete bool) (err error) {
	if t.lock == nil {
		return nil
	}
	if t.filling != "" && t.filling != t.name {
		err = t.transact(func(tx *sql.Tx) error {
			script, err := replacement(tx, t.name, t.filling)
			if err != nil {
				return err
			}
			if !complete {
				return fmt.Errorf("the table %s is unchanged; to accept the new rows, run this SQL: %s", t.name, script)
			}
			if _, err := tx.Exec(script); err != nil {
				return fmt.Errorf("the table %s is unchanged, and the new rows are in %s: %w", t.name, t.filling, err)
			}
			return nil
		})
	}
	return errors.Join(err, t.db.Close(), t.unlock())
}

func (t *table[Item]) unlock() error {
	lock := t.lock
	t.lock = nil
	return lock.CloseAfter(func() error { return os.Remove(lock.Name()) })
}

// transact does all of work or none of it.
func (t *table[Item]) transact(work func(*sql.Tx) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", t.file, err)
		}
	}()
	tx, err := t.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after Commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
