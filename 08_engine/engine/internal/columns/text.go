package columns

import (
	"bytes"
	"errors"
	"reflect"
	"unicode/utf8"
)

var errNotUTF8 = errors.New("JSON cannot keep text that is not UTF-8: decode it, as Page.Text does, or store it as a []byte")

// CheckText returns an error if encoded, which is v as JSON, has lost any text.
// encoding/json silently writes U+FFFD for each byte that is not UTF-8.
func CheckText(v reflect.Value, encoded []byte) error {
	suspect := bytes.Contains(encoded, []byte(`\ufffd`)) || bytes.Contains(encoded, []byte("\ufffd"))
	if suspect && !isUTF8(v) {
		return errNotUTF8
	}
	return nil
}

// isUTF8 reports whether all the strings that JSON takes from v are valid.
func isUTF8(v reflect.Value) bool {
	if !v.IsValid() || marshals(v.Type()) {
		return true
	}
	valid := true
	switch v.Kind() {
	case reflect.String:
		return utf8.ValidString(v.String())
	case reflect.Pointer, reflect.Interface:
		return isUTF8(v.Elem())
	case reflect.Slice, reflect.Array, reflect.Map:
		for key, element := range v.Seq2() {
			valid = valid && isUTF8(key) && isUTF8(element)
		}
	case reflect.Struct:
		for _, column := range fields(v.Type(), nil, nil) {
			field, _ := v.FieldByIndexErr(column.index) // the zero Value if it is in an embedded struct that is nil
			valid = valid && isUTF8(field)
		}
	}
	return valid
}
