package sqlite

import (
	"database/sql"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/08_engine/engine"
	"example.com/spiderlab/internal/outfile"
)

type item struct {
	Text   string `json:"select"`
	Number int
	Share  float64
	Note   *string
	Tags   []string
}

func save[Item any](t *testing.T, file, table string, batches ...[]Item) {
	store := Table[Item](file, table)
	for _, batch := range batches {
		require.NoError(t, store.Write(batch))
	}
	require.NoError(t, store.Close(true))
}

func ask(t *testing.T, file, query string) (answer string) {
	db, err := sql.Open("sqlite", file)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.QueryRow(query).Scan(&answer))
	return answer
}

func TestTypesAndOddNames(t *testing.T) {
	file := filepath.Join(t.TempDir(), "50% #1.db")
	save(t, file, `my "table"`, []item{{"007'); --", 7, 0.5, nil, []string{"a"}}})
	assert.Equal(t, `'007''); --' 7 0.5 NULL '["a"]'`,
		ask(t, file, `SELECT concat_ws(' ', quote("select"), quote(Number), quote(Share), quote(Note), quote(Tags)) FROM "my ""table"""`))
}

func TestARunReplacesOnlyItsTableAndOnlyWithRows(t *testing.T) {
	file := filepath.Join(t.TempDir(), "items.db")
	save(t, file, "other", []item{{Number: 9}})
	save(t, file, "items", []item{{Number: 1}})
	save(t, file, "items", []item{{Number: 2}}, []item{{Number: 3}})
	save[item](t, file, "items")

	type unfit struct{ C chan int }
	failing := Table[unfit](file, "items")
	require.ErrorContains(t, failing.Write([]unfit{{}}), "column C")
	require.NoError(t, failing.Close(false))

	assert.Equal(t, "2,3", ask(t, file, "SELECT group_concat(Number) FROM items"))
	assert.Equal(t, "9", ask(t, file, "SELECT Number FROM other"))
}

func TestAnotherKindOfFileIsLeftAlone(t *testing.T) {
	file := filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.WriteFile(file, []byte("my notes"), 0o666))
	store := Table[item](file, "items")
	require.ErrorContains(t, store.Write([]item{{}}), "not a database")
	require.NoError(t, store.Close(true))
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "my notes", string(data))
}

func execute(t *testing.T, file, statements string) {
	db, err := sql.Open("sqlite", file)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(statements)
	require.NoError(t, err)
}

func TestOnlyACompleteRunReplacesATable(t *testing.T) {
	file := filepath.Join(t.TempDir(), "items.db")
	save(t, file, "items", []item{{Number: 1}})
	execute(t, file, "CREATE VIEW numbers AS SELECT group_concat(Number) FROM items; CREATE UNIQUE INDEX mine ON items (Number)")

	interrupted := Table[item](file, "items")
	require.NoError(t, interrupted.Write([]item{{Number: 2}}))
	require.ErrorContains(t, interrupted.Close(false), "items_partial")
	assert.Equal(t, "1", ask(t, file, "SELECT * FROM numbers"))
	assert.Equal(t, "2", ask(t, file, "SELECT Number FROM items_partial"))

	save(t, file, "items", []item{{Number: 3}})
	assert.Equal(t, "3", ask(t, file, "SELECT * FROM numbers"))
	assert.Equal(t, "items", ask(t, file, "SELECT group_concat(name) FROM sqlite_schema WHERE type = 'table'"))

	require.NoError(t, interrupted.Write([]item{{Number: 4}}))
	_, script, _ := strings.Cut(interrupted.Close(false).Error(), "run this SQL: ")
	execute(t, file, script)
	assert.Equal(t, "4", ask(t, file, "SELECT * FROM numbers"))

	require.NoError(t, interrupted.Write([]item{{Number: 5}, {Number: 5}}))
	require.ErrorContains(t, interrupted.Close(true), "UNIQUE", "the index is still there")
	assert.Equal(t, "4", ask(t, file, "SELECT * FROM numbers"))
}

// released.sqlite is from the first release: a table, and an interrupted run's beside it.
func TestTheFirstReleasesTablesOpenWhole(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	file := filepath.Join(dir, "released.sqlite")
	store := Table[item](file, "items")
	earlier, err := store.(engine.Opener).Open()
	require.NoError(t, err)
	assert.Equal(t, 2, earlier)
	assert.Equal(t, "interrupted", ask(t, file, `SELECT "select" FROM items_partial`))

	require.NoError(t, store.Write([]item{{Number: 3}}))
	assert.Equal(t, `one 1 0.5 ["a"],two 2 0.25 note null`,
		ask(t, file, `SELECT group_concat(concat_ws(' ', "select", Number, Share, Note, Tags)) FROM items`))
	require.NoError(t, store.Close(true))
	assert.Equal(t, "3", ask(t, file, "SELECT group_concat(Number) FROM items"))
}

func TestOneRunAtATimeForEachTable(t *testing.T) {
	file := filepath.Join(t.TempDir(), "items.db")
	first := Table[item](file, "items")
	require.NoError(t, first.Write([]item{{}}))
	require.ErrorIs(t, Table[item](file, "Items").Write([]item{{}}), outfile.ErrInUse)
	save(t, file, "other", []item{{}})
	require.NoError(t, first.Close(true))
	left, err := filepath.Glob(file + "*")
	require.NoError(t, err)
	assert.Equal(t, []string{file}, left)
}

func TestNumbersAreKeptExactlyOrRefused(t *testing.T) {
	type numbers struct {
		Big uint
		X   float64
		Any any
	}
	file := filepath.Join(t.TempDir(), "items.db")
	store := Table[numbers](file, "items")
	require.ErrorContains(t, store.Write([]numbers{{Big: math.MaxUint}, {Big: math.MaxInt, Any: 0.5}}), "column Big")
	require.ErrorContains(t, store.Write([]numbers{{X: math.NaN()}}), "column X")
	require.NoError(t, store.Close(false))
	assert.Equal(t, fmt.Sprint(math.MaxInt, " 0.5"), ask(t, file, "SELECT group_concat(quote(Big) || ' ' || quote(Any)) FROM items"))
}

func TestTheUsersOwnTableIsRefused(t *testing.T) {
	const schema = "SELECT group_concat(sql) FROM sqlite_schema"
	for _, own := range []string{
		"DROP TABLE items; CREATE TABLE Items (note)",
		"ALTER TABLE items ADD COLUMN mine",
		"CREATE TABLE items_partial (note)",
	} {
		file := filepath.Join(t.TempDir(), "items.db")
		save(t, file, "items", []item{{}})
		execute(t, file, own)
		before := ask(t, file, schema)
		store := Table[item](file, "items")
		require.ErrorContains(t, store.Write([]item{{}}), "not as a crawl made it", own)
		require.NoError(t, store.Close(false))
		assert.Equal(t, before, ask(t, file, schema), own)
	}
}
