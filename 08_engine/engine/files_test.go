package engine_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/08_engine/engine"
)

type row struct {
	Text string  `json:"text"`
	N    float64 `json:"n,omitzero"`
}

// written gives the batches to a store whose file exists, and returns the file.
func written[Item any](t *testing.T, open func(string) engine.Store[Item], batches ...[]Item) (_ string, err error) {
	name := filepath.Join(t.TempDir(), "out")
	require.NoError(t, os.WriteFile(name, []byte("old"), 0o666))
	store := open(name)
	for _, batch := range batches {
		err = store.Write(batch)
	}
	require.NoError(t, store.Close(true))
	data, readErr := os.ReadFile(name)
	require.NoError(t, readErr)
	return string(data), err
}

func TestJSONLines(t *testing.T) {
	got, err := written(t, engine.JSONLines[row], []row{{"a\n\u009b", 1}}, []row{{"bad", math.NaN()}, {Text: "b"}})
	require.ErrorContains(t, err, "NaN")
	assert.Equal(t, []string{`{"text":"a\n\u009b","n":1}`, `{"text":"b"}`, ""}, strings.Split(got, "\n"))
}

func TestTextThatJSONWouldChangeIsRefused(t *testing.T) {
	type item struct {
		*row
		Tags   map[string][]string
		Secret string `json:"-"`
	}
	const latin1 = "caf\xe9"
	for _, store := range []func(string) engine.Store[item]{engine.JSONLines[item], engine.CSV[item]} {
		for _, tags := range []map[string][]string{{"a": {"b", latin1}}, {latin1: nil}} {
			_, err := written(t, store, []item{{Tags: tags}})
			require.ErrorContains(t, err, "not UTF-8")
		}
		got, err := written(t, store, []item{{Tags: map[string][]string{"a": {"\ufffd"}}, Secret: latin1}})
		require.NoError(t, err, "a page may hold U+FFFD itself")
		assert.Contains(t, got, "\ufffd")
	}
	_, err := written(t, engine.JSONLines[item], []item{{row: &row{Text: latin1}}})
	require.ErrorContains(t, err, "not UTF-8")
}

func TestCSVColumns(t *testing.T) {
	type item struct {
		row
		Tags   []string
		Seen   time.Time
		Count  *int
		Score  float32
		Secret string `json:"-"`
	}
	got, err := written(t, engine.CSV[*item], []*item{{row{`a "b"`, -1.5}, []string{"R&D"}, time.Unix(0, 0).UTC(), nil, 7.3, "x"}})
	require.NoError(t, err)
	assert.Equal(t, `"text","n","Tags","Seen","Count","Score"
"a ""b""",-1.5,"[""R&D""]","1970-01-01T00:00:00Z",,7.3
`, got)
}

func TestCSVHasNoFormulas(t *testing.T) {
	for text, prefix := range map[string]string{
		"=1+1": "'", "+1": "'", "-1": "'", "@A1": "'", "\t=1": "'", " \r\n=1": "'", "\u200b=1": "'", "＝1": "'",
		"": "", "a=1": "", "x,\n=1": "",
	} {
		got, err := written(t, engine.CSV[row], []row{{Text: text}})
		require.NoError(t, err)
		records, err := csv.NewReader(strings.NewReader(got)).ReadAll()
		require.NoError(t, err)
		assert.Equal(t, [][]string{{"text", "n"}, {prefix + strings.ReplaceAll(text, "\r", ""), "0"}}, records)
	}
}

func TestAFileSurvivesUntilThereIsALine(t *testing.T) {
	got, err := written(t, engine.JSONLines[row])
	require.NoError(t, err)
	assert.Equal(t, "old", got)

	got, err = written(t, engine.CSV[string], []string{"no struct"})
	require.ErrorContains(t, err, "needs a struct")
	assert.Equal(t, "old", got)
}

func TestOnlyACompleteRunReplacesAFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out")
	store := engine.JSONLines[int](name)
	run := func(item int, complete bool) error {
		require.NoError(t, store.Write([]int{item}))
		return store.Close(complete)
	}
	read := func(name string) string {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		return string(data)
	}
	require.NoError(t, run(1, false), "there was nothing to lose")
	require.NoError(t, os.Chmod(name, 0o600))
	before, err := os.Stat(name)
	require.NoError(t, err)

	require.ErrorContains(t, run(22, false), "out.partial")
	assert.Equal(t, "1\n", read(name))
	assert.Equal(t, "22\n", read(name+".partial"))

	require.NoError(t, run(3, true))
	assert.Equal(t, "3\n", read(name))
	assert.NoFileExists(t, name+".partial")
	after, err := os.Stat(name)
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode(), "a private file stays private")
}

func TestAnEmbeddedTimeMayNotHideTheOtherFields(t *testing.T) {
	type item struct {
		time.Time
		Name string
	}
	_, err := written(t, engine.JSONLines[item], []item{{}})
	assert.ErrorContains(t, err, "only the embedded time.Time")
}
