package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"example.com/spiderlab/08_engine/engine/internal/columns"
	"example.com/spiderlab/internal/cli"
)

// JSONLines returns a store that writes a line of JSON for each item.
//
// If the file has content, the lines go to name.partial, which takes its place
// only after a good run: see [Opener]. A run with no items changes nothing.
func JSONLines[Item any](name string) Store[Item] {
	embedded := columns.EmbeddedMarshaler[Item]()
	table, _ := columns.Of[Item]() // any type will do for JSON
	return &file[Item]{name: name, line: func(item Item) ([]byte, error) {
		line, err := json.Marshal(&item)
		if err != nil {
			return nil, err
		}
		if embedded != nil && len(table) > 1 && line[0] != '{' {
			return nil, fmt.Errorf("JSON would keep only the embedded %v of a %T: give that field a name", embedded, item)
		}
		return append(cli.PlainJSON(line), '\n'), columns.CheckText(reflect.ValueOf(item), line)
	}}
}

// CSV is like [JSONLines], with a column for each field that JSON would have.
// Text that a spreadsheet would take for a formula gets a ' in front.
func CSV[Item any](name string) Store[Item] {
	table, err := columns.Of[Item]()
	var names []string
	for _, column := range table {
		names = append(names, csvText(column.Name))
	}
	return &file[Item]{name: name, typeErr: err, header: strings.Join(names, ",") + "\n", line: func(item Item) ([]byte, error) {
		values, err := columns.Values(table, item)
		cells := make([]string, len(values))
		for i, value := range values {
			switch value := value.(type) {
			case string:
				cells[i] = csvText(value)
			case float64:
				cells[i] = strconv.FormatFloat(value, 'f', -1, 64)
			case int64, uint64, bool:
				cells[i] = fmt.Sprint(value)
			}
		}
		line := cmp.Or(strings.Join(cells, ","), `""`) // readers skip a blank line
		return []byte(line + "\n"), err
	}}
}

// csvText makes a cell of text. It always quotes, which encoding/csv cannot,
// since some spreadsheets also split at a bare semicolon or tab.
func csvText(text string) string {
	visible := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	if strings.IndexAny(visible, "=+-@＝＋－＠") == 0 {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
