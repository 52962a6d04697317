package main

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

var errWrongForm = errors.New("the text has another form")

// pairFields are the objects that take one entry as NAME=VALUE.
var pairFields = []string{"cookies", "local_storage", "session_storage", "attributes"}

// parseValue reads a text of the command line as the value of a field, whose JSON type is kind.
func parseValue(name, kind, text string) (any, error) {
	if isJSON(name, kind, text) {
		var value any
		err := json.Unmarshal([]byte(text), &value)
		return value, err
	}
	if kind == "object" && slices.Contains(pairFields, name) {
		key, value, _ := strings.Cut(text, "=")
		return map[string]any{key: value}, nil
	}

	switch name {
	case "point", "points":
		return namedNumbers(text, "x", "y")
	case "region":
		return namedNumbers(text, "x", "y", "width", "height")
	case "geolocation":
		return namedNumbers(text, "latitude", "longitude")
	case "text_range":
		return parseTextRange(text)
	case "to":
		if point, err := namedNumbers(text, "x", "y"); err == nil {
			return point, nil
		}
	case "viewports":
		return splitList(text), nil
	case "cookies":
		return parseCookie(text)
	case "headers":
		header, value, _ := strings.Cut(text, ":")
		return map[string]any{header: strings.TrimSpace(value)}, nil
	case "http_credentials":
		user, password, _ := strings.Cut(text, ":")
		return map[string]any{"username": user, "password": password}, nil
	}
	return text, nil
}

func isJSON(name, kind, text string) bool {
	switch kind {
	case "boolean", "integer", "number":
		return true
	case "string":
		return false
	}
	// An option's label may begin with a brace.
	return name == "steps" || strings.HasPrefix(text, "{") && name != "value"
}

func splitList(text string) []any {
	var items []any
	for item := range strings.SplitSeq(text, ",") {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// namedNumbers reads as many numbers as there are names, separated by commas.
func namedNumbers(text string, names ...string) (map[string]float64, error) {
	parts := strings.Split(text, ",")
	if len(parts) != len(names) {
		return nil, errWrongForm
	}

	numbers := map[string]float64{}
	for i, part := range parts {
		number, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, errWrongForm
		}
		numbers[names[i]] = number
	}
	return numbers, nil
}

func parseTextRange(text string) (any, error) {
	numbers, err := namedNumbers(text, "fromX", "fromY", "toX", "toY")
	if err != nil {
		return nil, err
	}
	return map[string]any{
		"from": map[string]float64{"x": numbers["fromX"], "y": numbers["fromY"]},
		"to":   map[string]float64{"x": numbers["toX"], "y": numbers["toY"]},
	}, nil
}

func parseCookie(text string) (any, error) {
	name, value, found := strings.Cut(text, "=")
	if !found {
		return nil, errWrongForm
	}
	return map[string]any{"name": name, "value": value}, nil
}
