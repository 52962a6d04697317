package check

import (
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
)

// Placeholder stands for a value that is known only when the check runs.
// Its form is valid in an address, a selector and a pattern.
func Placeholder(name string) string { return "__" + name + "__" }

func (r *run) save(name, value string) {
	r.saved[name] = value
	if !slices.Contains(r.Public, name) {
		r.Secrets = append(r.Secrets, value)
		r.session.Secrets().Declare(value)
	}
}

// fill puts the saved values into the texts of a step or a page.
func (r *run) fill(pointer any) error {
	names := r.savedNames()
	if len(names) == 0 {
		return nil
	}
	f := newFiller(names, r.saved)
	step, isStep := pointer.(*Step)
	if isStep {
		if request, ok := step.Action.(*HTTPStep); ok {
			f.statedType = request.statedType()
		}
	}

	f.fillValue(reflect.ValueOf(pointer), "")
	if f.unsaved != "" {
		return fault.New(fault.ExpectationFailed, "no step has saved %s yet", f.unsaved)
	}
	if !isStep {
		return nil
	}
	// A saved value can make a pattern or a target invalid.
	_, err := step.ValidateInCheck()
	return err
}

// savedNames are those that any step of the check saves.
func (r *run) savedNames() []string {
	var names []string
	for _, step := range r.all {
		if request, ok := step.Action.(*HTTPStep); ok {
			for name := range request.Save {
				names = append(names, name)
			}
		}
	}
	return names
}

// filler replaces placeholders, each in the way that its place asks for.
type filler struct {
	placeholder *regexp.Regexp
	values      map[string]string
	// statedType is the content type that the step gives for its body, if any.
	statedType string
	// unsaved is a name that was met, and that has no value yet.
	unsaved string
}

func newFiller(names []string, values map[string]string) *filler {
	// Of the placeholders of A and A__B, which begin alike, the longer must win.
	placeholder := regexp.MustCompile(Placeholder("(?:" + strings.Join(names, "|") + ")"))
	placeholder.Longest()
	return &filler{placeholder: placeholder, values: values}
}

// fillValue fills every exported text within a value. field is the Go name of the field that holds it.
func (f *filler) fillValue(v reflect.Value, field string) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() && f.placeholder.MatchString(v.String()) {
			v.SetString(f.fillText(v.String(), f.escapingFor(v, field)))
		}

	case reflect.Pointer, reflect.Interface:
		f.fillValue(v.Elem(), field)

	case reflect.Struct:
		for inner, value := range v.Fields() {
			if inner.IsExported() || inner.Anonymous {
				f.fillValue(value, inner.Name)
			}
		}

	case reflect.Slice:
		for i := range v.Len() {
			f.fillValue(v.Index(i), field)
		}

	case reflect.Map:
		for _, key := range v.MapKeys() {
			item := reflect.New(v.Type().Elem()).Elem()
			item.Set(v.MapIndex(key))
			f.fillValue(item, field)
			v.SetMapIndex(key, item)
		}
	}
}

// fillText goes through a text once, so that a value which looks like a placeholder stays what it is.
func (f *filler) fillText(text string, escape escaping) string {
	var out strings.Builder
	copied := 0
	for _, at := range f.placeholder.FindAllStringIndex(text, -1) {
		from, to := at[0], at[1]
		name := text[from+len("__") : to-len("__")]
		value, isSaved := f.values[name]
		if !isSaved {
			f.unsaved = name
			return text
		}
		out.WriteString(text[copied:from])
		out.WriteString(escape(out.String(), value))
		copied = to
	}
	out.WriteString(text[copied:])
	return out.String()
}

// escaping writes a value so that it is read back whole, after the text that comes before it.
type escaping func(before, value string) string

func (f *filler) escapingFor(v reflect.Value, field string) escaping {
	if field == "URL" {
		return inAddress
	}
	if v.Type() != reflect.TypeFor[drive.Body]() {
		return asItIs
	}
	contentType := f.statedType
	if contentType == "" {
		// A placeholder may stand where JSON has a number.
		contentType = typeOfBody(f.placeholder.ReplaceAllString(v.String(), "0"))
	}
	isWholeBody := f.placeholder.FindString(v.String()) == v.String()
	switch contentType = strings.ToLower(contentType); {
	case isWholeBody:
		return asItIs
	case strings.Contains(contentType, "json"):
		return inJSON
	case strings.HasPrefix(contentType, formType):
		return inForm
	}
	return asItIs
}

func asItIs(_, value string) string { return value }

// inForm escapes the value of a field. What stands in the place of whole fields is a form itself.
func inForm(before, value string) string {
	field := before[strings.LastIndexByte(before, '&')+1:]
	if !strings.Contains(field, "=") && strings.Contains(value, "=") {
		return value
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// inAddress escapes a parameter's value, and a segment of the path. An address, or a path, goes in as it is.
func inAddress(before, value string) string {
	if _, query, hasQuery := strings.Cut(before, "?"); hasQuery {
		return inForm(query, value)
	}
	isSegment := strings.HasSuffix(before, "/") && !strings.HasSuffix(before, "//")
	if isSegment && !strings.ContainsAny(value, "/%=") {
		return url.PathEscape(value)
	}
	return value
}

// inJSON escapes within a string. Elsewhere a number or an object stays one, and any other text becomes a string.
func inJSON(before, value string) string {
	quoted := scrub.Quote(value)
	switch {
	case endsInString(before):
		return quoted[1 : len(quoted)-1]
	case jsontext.Value(value).IsValid():
		return value
	}
	return quoted
}

func endsInString(json string) bool {
	inString := false
	for i := 0; i < len(json); i++ {
		switch json[i] {
		case '\\':
			i++
		case '"':
			inString = !inString
		}
	}
	return inString
}
