package schema

import (
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
)

// Two tags on a field say how large it may be:
//
//	limit:"100"  its list holds at most so many entries
//	bulk:"true"  it may be large, and does not count towards a request's plain size

// An entry of `{}` is three bytes of JSON, and may be hundreds once decoded.
// So a request may take this much memory, and half as much again as its size.
const baseBudget = 4 << 20

// sizer reads JSON beside the type that it is for, and keeps nothing of it.
type sizer struct {
	decoder *jsontext.Decoder
	budget  int
	bulk    int
}

// Measure refuses a request that would take too much memory to decode. It returns its size without its bulk fields.
// A request that is not valid passes, for Decode to say why.
func Measure(data []byte, t reflect.Type) (plainSize int, _ error) {
	text, _ := userfile.CutBOM(data)
	input := bytes.NewBuffer(text) // a Buffer is read in place
	s := sizer{
		decoder: jsontext.NewDecoder(input, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)),
		budget:  baseBudget + len(data)*3/2,
	}
	if refusal, ok := errors.AsType[*fault.Error](s.value(field{Type: t})); ok {
		return len(data), refusal
	}
	return len(data) - s.bulk, nil
}

type field struct {
	reflect.Type
	limit int
	bulk  bool
}

var anyType = reflect.TypeFor[any]()

func (s *sizer) value(f field) error {
	if f.bulk {
		start := s.decoder.InputOffset()
		before := s.bulk // bulk inside bulk counts once
		defer func() { s.bulk = before + int(s.decoder.InputOffset()-start) }()
	}
	for f.Kind() == reflect.Pointer {
		f.Type = f.Elem()
	}

	kind := s.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		return s.decoder.SkipValue()
	}
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}

	for count := 1; s.decoder.PeekKind() != '}' && s.decoder.PeekKind() != ']'; count++ {
		inner, cost, err := s.entry(f.Type, kind)
		if err != nil {
			return err
		}
		s.budget -= cost
		if f.limit > 0 && count > f.limit {
			return fault.New(fault.Invalid, "%s must hold at most %d entries", s.path(), f.limit)
		}
		if s.budget < 0 {
			return fault.New(fault.TooLarge, "%s has too many entries; send less at a time", s.path())
		}
		if err := s.value(inner); err != nil {
			return err
		}
	}
	_, err := s.decoder.ReadToken()
	return err
}

// entry gives the type of a list's or an object's next entry, and the bytes that it will add.
func (s *sizer) entry(t reflect.Type, kind jsontext.Kind) (inner field, cost int, _ error) {
	const untypedCost = 64
	isTypedList := t.Kind() == reflect.Slice && t.Elem().Size() > 1 && t.Elem() != anyType
	if kind == '[' && isTypedList {
		return field{Type: t.Elem()}, int(t.Elem().Size()), nil
	}
	if kind == '{' {
		name, err := s.decoder.ReadToken()
		if known, ok := fieldsOf(t)[name.String()]; ok || err != nil {
			return known, 0, err
		}
	}
	return field{Type: anyType}, untypedCost, nil
}

func (s *sizer) path() string {
	pointer := s.decoder.StackPointer().Parent()
	return cmp.Or(
		scrub.Line(strings.ReplaceAll(strings.TrimPrefix(string(pointer), "/"), "/", "."), 100),
		"the request",
	)
}

var knownFields sync.Map // of reflect.Type to map[string]field

func fieldsOf(t reflect.Type) map[string]field {
	if t.Kind() != reflect.Struct {
		return nil
	}
	if known, ok := knownFields.Load(t); ok {
		return known.(map[string]field)
	}
	fields := map[string]field{}
	for _, f := range reflect.VisibleFields(shapeOf(t)) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		limit, _ := strconv.Atoi(f.Tag.Get("limit"))
		if name != "" {
			fields[name] = field{Type: f.Type, limit: limit, bulk: f.Tag.Get("bulk") != ""}
		}
	}
	knownFields.Store(t, fields)
	return fields
}
