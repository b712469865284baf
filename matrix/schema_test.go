package matrix

import (
	"reflect"
	"testing"

	"go.yaml.in/yaml/v3"
)

// Without a tag, the key of a rules file is the field's name, and a rename breaks users' files.
func TestEveryRulesFieldHasAYAMLTag(t *testing.T) {
	var checkType func(reflect.Type)
	checkType = func(fieldType reflect.Type) {
		if reflect.PointerTo(fieldType).Implements(reflect.TypeFor[yaml.Unmarshaler]()) {
			return
		}
		switch kind := fieldType.Kind(); kind {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			checkType(fieldType.Elem())
		case reflect.Struct:
			for field := range fieldType.Fields() {
				if !field.IsExported() {
					continue
				}
				if field.Tag.Get("yaml") == "" {
					t.Errorf("%s.%s has no yaml tag", fieldType.Name(), field.Name)
				}
				checkType(field.Type)
			}
		default:
		}
	}
	checkType(reflect.TypeFor[tables]())
}
