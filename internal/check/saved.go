package check

import (
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
)

// Placeholder stands for a value that is known only when the check runs. Its form is valid in an address, a selector and a pattern.
func Placeholder(name string) string { return "__" + name + "__" }

func (r *run) save(name, value string) {
	r.saved[name] = value
	if !slices.Contains(r.Public, name) {
		r.Secrets = append(r.Secrets, value)
		r.session.Secrets().Declare(value)
	}
}

// fill puts the saved values into the texts of a step or a page.
func (r *run) fill(pointer any) (err error) {
	for _, step := range r.all {
		request, ok := step.Action.(*HTTPStep)
		if !ok {
			continue
		}
		for name := range request.Save {
			value, known := r.saved[name]
			rewrite(reflect.ValueOf(pointer), func(text string, isJSON bool) string {
				if !strings.Contains(text, Placeholder(name)) {
					return text
				} else if !known {
					err = fault.New(fault.ExpectationFailed, "no step has saved %s yet", name)
					return text
				} else if quoted := scrub.Quote(value); isJSON {
					return strings.ReplaceAll(text, Placeholder(name), quoted[1:len(quoted)-1])
				}
				return strings.ReplaceAll(text, Placeholder(name), value)
			})
		}
	}
	// A saved value can make a pattern or a target invalid.
	if step, ok := pointer.(*Step); ok && err == nil && len(r.saved) > 0 {
		_, err = step.ValidateInCheck()
	}
	return err
}

// rewrite changes every exported text within a value.
func rewrite(v reflect.Value, change func(text string, isJSON bool) string) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() {
			v.SetString(
				change(v.String(), v.Type() == reflect.TypeFor[drive.Body]() && jsontext.Value(v.String()).IsValid()),
			)
		}
	case reflect.Pointer, reflect.Interface:
		rewrite(v.Elem(), change)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() || field.Anonymous {
				rewrite(value, change)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			rewrite(v.Index(i), change)
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			item := reflect.New(v.Type().Elem()).Elem()
			item.Set(v.MapIndex(key))
			rewrite(item, change)
			v.SetMapIndex(key, item)
		}
	}
}
