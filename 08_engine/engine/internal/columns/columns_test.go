package columns

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type (
	Login struct{ Password string }
	Size  struct{ Width int }
	left  struct{ Tie, Tagged, Deep int }
	right struct {
		Tie   int
		Other int `json:"Tagged"`
	}
	Chain struct {
		*Chain
		Link int
	}
	masked string
)

func (masked) MarshalText() ([]byte, error) { return []byte("***"), nil }

func row[Item any](t *testing.T, item Item) map[string]driver.Value {
	table, err := Of[Item]()
	require.NoError(t, err)
	values, err := Values(table, item)
	require.NoError(t, err)
	named := map[string]driver.Value{}
	for i, column := range table {
		named[column.Name] = values[i]
	}
	require.Len(t, named, len(table))
	return named
}

func TestColumnsAreTheFieldsOfJSON(t *testing.T) {
	item := struct {
		Login `json:"-"`
		Size  `json:"size"`
		left
		*right
		Chain
		Near   int `json:"Deep"`
		hidden int
	}{Login{"secret"}, Size{1}, left{2, 3, 4}, &right{5, 6}, Chain{nil, 7}, 8, 9}
	want, err := json.Marshal(item)
	require.NoError(t, err)
	columns := row(t, item)
	columns["size"] = json.RawMessage(columns["size"].(string))
	got, err := json.Marshal(columns)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(got))
}

func TestValuesAreKept(t *testing.T) {
	type item struct {
		time.Time
		Large uint64
		Huge  big.Int
		Key   masked
		Maybe sql.NullInt64
	}
	assert.Equal(t, map[string]driver.Value{
		"Time": "1970-01-01T00:00:00Z", "Large": uint64(math.MaxUint64), "Huge": "12", "Key": "***", "Maybe": int64(3),
	}, row(t, item{time.Unix(0, 0).UTC(), math.MaxUint64, *big.NewInt(12), "secret", sql.NullInt64{Int64: 3, Valid: true}}))
}

type redacted struct{ Password string }

func (redacted) MarshalJSON() ([]byte, error) { return []byte("{}"), nil }

func TestAnItemThatMarshalsItselfIsRefused(t *testing.T) {
	_, err := Of[redacted]()
	assert.ErrorContains(t, err, "columns are unknown")
}
