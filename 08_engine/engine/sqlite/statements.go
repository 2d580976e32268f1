package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"example.com/spiderlab/08_engine/engine/internal/columns"
)

// mark ends the statement that creates a table. SQLite keeps that as written,
// so a later run can tell a crawl's table from anyone else's.
const mark = " /* a crawl may replace this table */)"

// create makes an empty table for the rows that are meant for name, and says which.
func create(tx *sql.Tx, name string, cols []columns.Column) (string, error) {
	taken, err := exists(tx, name)
	if taken {
		name += "_partial"
		_, err = exists(tx, name)
	}
	if err == nil {
		_, err = tx.Exec(fmt.Sprintf("DROP TABLE IF EXISTS %s; CREATE TABLE %[1]s (%s%s", quote(name), define(cols), mark))
	}
	return name, err
}

// exists reports whether a run has made the named table. It fails if anything
// else has that name.
func exists(tx *sql.Tx, name string) (bool, error) {
	var statement string
	err := tx.QueryRow("SELECT sql FROM sqlite_schema WHERE name = ? COLLATE NOCASE AND type != 'trigger'", name).Scan(&statement)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err == nil && !strings.HasSuffix(statement, mark) {
		err = fmt.Errorf("the table %s is not as a crawl made it: drop it, or name another table or file", name)
	}
	return err == nil, err
}

// replacement returns the SQL that puts the table partial in the place of name,
// and gives it name's indexes and triggers.
func replacement(tx *sql.Tx, name, partial string) (string, error) {
	var extras string
	err := tx.QueryRow(`SELECT coalesce(group_concat(' ' || sql || char(10) || ';', ''), '') FROM sqlite_schema
		WHERE tbl_name = ? COLLATE NOCASE AND type IN ('index', 'trigger')`, name).Scan(&extras)
	// The pragma lets a view of the table outlast the moment without one.
	return fmt.Sprintf("PRAGMA legacy_alter_table = ON; DROP TABLE %s; ALTER TABLE %s RENAME TO %[1]s;%[3]s",
		quote(name), quote(partial), extras), err
}

func insert(tx *sql.Tx, name string, rows [][]any) error {
	statement, err := tx.Prepare(fmt.Sprintf("INSERT INTO %s VALUES (?%s)", quote(name), strings.Repeat(", ?", len(rows[0])-1)))
	if err != nil {
		return err
	}
	defer statement.Close()
	for _, row := range rows {
		if _, err := statement.Exec(row...); err != nil {
			return err
		}
	}
	return nil
}

// define returns the columns as CREATE TABLE lists them.
func define(cols []columns.Column) string {
	var list []string
	for _, column := range cols {
		list = append(list, quote(column.Name)+" "+column.SQLType())
	}
	return strings.Join(list, ", ")
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
