// Package columns lays a struct out as a row, for the CSV and SQLite stores.
// Its columns are the fields that encoding/json writes, under the same names.
package columns

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A Column is a field of an item.
type Column struct {
	Name   string
	Type   reflect.Type // without a pointer
	index  []int        // as for reflect.Value.FieldByIndex
	tagged bool         // its name is from a json tag
}

// Of returns the columns of Item, which is a struct or a pointer to one.
func Of[Item any]() ([]Column, error) {
	item := pointee(reflect.TypeFor[Item]())
	if marshals(item) && EmbeddedMarshaler[Item]() == nil {
		return nil, fmt.Errorf("%v marshals itself, so its columns are unknown: store a plain struct", item)
	}
	var table []Column
	all := fields(item, nil, nil)
	for i, column := range all {
		hides := func(other Column) bool { // the nearer of two with one name wins, and then the tagged
			nearer := len(column.index) - len(other.index)
			return other.Name == column.Name && (nearer > 0 || nearer == 0 && (other.tagged || !column.tagged))
		}
		if !slices.ContainsFunc(all[:i], hides) && !slices.ContainsFunc(all[i+1:], hides) {
			table = append(table, column)
		}
	}
	if len(table) == 0 {
		return nil, fmt.Errorf("a row needs a struct with exported fields, not %v", reflect.TypeFor[Item]())
	}
	return table, nil
}

// jsonName matches the names that encoding/json takes from a tag.
var jsonName = regexp.MustCompile(`^[\pL\p{Nd}!#$%&()*+\-./:;<=>?@\[\]^_{|}~ ]+$`)

// fields lists the fields of t, with those of the structs that it embeds. t is
// at index in the item, and is embedded in the types in outer.
func fields(t reflect.Type, index []int, outer []reflect.Type) (all []Column) {
	if t.Kind() != reflect.Struct || slices.Contains(outer, t) {
		return nil
	}
	for field := range t.Fields() {
		tag := field.Tag.Get("json")
		name, _, _ := strings.Cut(tag, ",")
		column := Column{field.Name, pointee(field.Type), slices.Concat(index, field.Index), jsonName.MatchString(name)}
		if column.tagged {
			column.Name = name
		}
		switch embedded := field.Anonymous && column.Type.Kind() == reflect.Struct; {
		case tag == "-", !field.IsExported() && !embedded:
		case embedded && !column.tagged && (!marshals(column.Type) || embeddedMarshaler(column.Type) != nil):
			all = append(all, fields(column.Type, column.index, append(outer, t))...)
		default:
			all = append(all, column)
		}
	}
	return all
}

// EmbeddedMarshaler returns the type, such as time.Time, that Item embeds and
// whose MarshalJSON or MarshalText it thereby gets, or nil.
func EmbeddedMarshaler[Item any]() reflect.Type {
	return embeddedMarshaler(pointee(reflect.TypeFor[Item]()))
}

func embeddedMarshaler(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Anonymous && marshals(pointee(field.Type)) {
				return field.Type
			}
		}
	}
	return nil
}

// marshals reports whether t decides its own form in JSON.
func marshals(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
