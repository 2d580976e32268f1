package columns

import (
	"bytes"
	"database/sql/driver"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Values returns item's row. Each value is nil, a bool, an int64, a uint64, a
// float64 or a string: a time is in RFC 3339, and a list, map or struct is JSON.
func Values[Item any](table []Column, item Item) ([]driver.Value, error) {
	fields := reflect.Indirect(reflect.ValueOf(&item).Elem())
	if !fields.IsValid() {
		return nil, errors.New("an item is nil")
	}
	row := make([]driver.Value, len(table))
	for i, column := range table {
		field, err := fields.FieldByIndexErr(column.index)
		if err != nil {
			continue // it is in an embedded struct that is nil
		}
		if row[i], err = value(field); err != nil {
			return nil, fmt.Errorf("column %s: %w", column.Name, err)
		}
	}
	return row, nil
}

func value(v reflect.Value) (driver.Value, error) {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() {
		return nil, nil
	}
	if !v.CanInterface() {
		return nil, fmt.Errorf("the embedded type %v is not exported: give the field a name", v.Type())
	}
	whole := v
	if v.CanAddr() {
		whole = v.Addr() // it has the methods of both
	}
	switch own := whole.Interface().(type) {
	case driver.Valuer: // such as sql.NullString
		inner, err := own.Value()
		if err != nil {
			return nil, err
		}
		return value(reflect.ValueOf(inner))
	case json.Marshaler, encoding.TextMarshaler:
		return asJSON(whole)
	}
	switch {
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.Kind() == reflect.Bool:
		return v.Bool(), nil
	case v.CanInt():
		return v.Int(), nil
	case v.CanUint():
		return v.Uint(), nil
	case v.Kind() == reflect.Float32: // 7.3, not 7.300000190734863
		return strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, 32), 64)
	case v.CanFloat():
		return v.Float(), nil
	}
	return asJSON(whole)
}

// asJSON returns v as JSON, or as plain text if that is a string.
func asJSON(v reflect.Value) (driver.Value, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v.Interface()); err != nil {
		return nil, err
	}
	text := strings.TrimSuffix(out.String(), "\n")
	if strings.HasPrefix(text, `"`) {
		err := json.Unmarshal(out.Bytes(), &text)
		return text, err
	}
	return text, CheckText(v, out.Bytes())
}

// SQLType returns the type under which SQLite keeps c's values unchanged. It is
// "" if they may be of any type.
func (c Column) SQLType() string {
	switch zero := reflect.Zero(c.Type); {
	case zero.Kind() == reflect.Interface, zero.Kind() == reflect.Pointer,
		reflect.PointerTo(c.Type).Implements(reflect.TypeFor[driver.Valuer]()):
		return ""
	case marshals(c.Type):
		return "TEXT"
	case zero.CanInt(), zero.CanUint(), zero.Kind() == reflect.Bool:
		return "INTEGER"
	case zero.CanFloat():
		return "REAL"
	}
	return "TEXT"
}
