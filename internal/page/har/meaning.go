package har

import (
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/scrub"
)

// meaning is what a request asks, whatever the order, the spacing and the encoding in which it says so.
// It has a value for each parameter of the query (?page), and for each field of a form or of JSON (/variables/id).
type meaning map[string]string

// wholeBody names a body that has no fields.
const wholeBody = "the body"

func meaningOf(address, contentType, body string) meaning {
	m := meaning{}
	_, query := splitAddress(address)
	m.addForm("?", query)

	mediaType, parameters, _ := mime.ParseMediaType(contentType) // with no type, the body is judged by its look
	switch {
	case body == "":
	case jsontext.Value(body).IsValid():
		m.addJSON("/", body)
	case mediaType == "application/x-www-form-urlencoded":
		m.addForm("/", body)
	case mediaType == "application/graphql":
		m.add("/query", body)
	case mediaType == "multipart/form-data":
		m.addParts(body, parameters["boundary"])
	default:
		m[wholeBody] = body
	}
	return m
}

// splitAddress drops the fragment, which is never sent.
func splitAddress(address string) (bare, query string) {
	address, _, _ = strings.Cut(address, "#")
	bare, query, _ = strings.Cut(address, "?")
	return bare, query
}

// add keeps the values of a repeated name in their order.
func (m meaning) add(name, value string) {
	if lastName(name) == "query" && strings.Contains(value, "{") {
		value = plainGraphQL(value)
	}
	if earlier, isRepeated := m[name]; isRepeated {
		value = earlier + "\x00" + value
	}
	m[name] = value
}

func (m meaning) addForm(prefix, form string) {
	for field := range strings.SplitSeq(form, "&") {
		if field == "" {
			continue
		}
		name, value, _ := strings.Cut(field, "=")
		name, value = prefix+unescaped(name), unescaped(value)
		// GraphQL by GET has its variables as JSON in a parameter.
		if strings.HasPrefix(value, "{") && jsontext.Value(value).IsValid() {
			m.addJSON(name+"/", value)
		} else {
			m.add(name, value)
		}
	}
}

func unescaped(text string) string {
	decoded, err := url.QueryUnescape(text)
	if err != nil {
		return text
	}
	return decoded
}

// addJSON adds each string, number, truth value and null of valid JSON, under its path.
func (m meaning) addJSON(prefix, json string) {
	decoder := jsontext.NewDecoder(strings.NewReader(json))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return // at its end
		}
		container, tokensRead := decoder.StackIndex(decoder.StackDepth())
		isName := container == '{' && tokensRead%2 == 1
		if !isName && !strings.Contains("{}[]", string(token.Kind())) {
			m.add(prefix+strings.TrimPrefix(string(decoder.StackPointer()), "/"), token.String())
		}
	}
}

// addParts takes a file by its name, since the browser does not tell its content.
func (m meaning) addParts(body, boundary string) {
	parts := multipart.NewReader(strings.NewReader(body), boundary)
	for {
		part, err := parts.NextPart()
		if err != nil {
			return // at its end, or where the recording has cut it
		}
		if part.FileName() != "" {
			m.add("/"+part.FormName(), part.FileName())
		} else if value, err := io.ReadAll(part); err == nil {
			m.add("/"+part.FormName(), string(value))
		}
	}
}

// graphQLToken matches a string, a comment, a name or a number, or a sign. Commas count as space there.
var graphQLToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|#[^\n]*|[\w.-]+|[^\s,]`)

func plainGraphQL(document string) string {
	tokens := graphQLToken.FindAllString(document, -1)
	tokens = slices.DeleteFunc(tokens, func(token string) bool { return strings.HasPrefix(token, "#") })
	return strings.Join(tokens, " ")
}

// lastName is a field's own name, without the path to it.
func lastName(name string) string { return path.Base(strings.TrimPrefix(name, "?")) }

// without drops the fields that have one of some names, or that lie under one.
func (m meaning) without(ignored []string) meaning {
	maps.DeleteFunc(m, func(name, _ string) bool {
		names := strings.Split(strings.TrimPrefix(name, "?"), "/")
		return slices.ContainsFunc(names, func(part string) bool { return slices.Contains(ignored, part) })
	})
	return m
}

// differences names the fields in which a request is not the recorded one.
func (m meaning) differences(recorded meaning) []string {
	var names []string
	for name, value := range m {
		if was, isRecorded := recorded[name]; !isRecorded || !standsFor(was, value) {
			names = append(names, name)
		}
	}
	for name := range recorded {
		if _, isSent := m[name]; !isSent {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// scrubbedMarks are what an export has in the place of a secret.
var scrubbedMarks = regexp.MustCompile(regexp.QuoteMeta(scrub.Redacted) + "|" + regexp.QuoteMeta(scrub.Hidden))

func isScrubbed(text string) bool {
	return strings.Contains(text, scrub.Redacted) || strings.Contains(text, scrub.Hidden)
}

// standsFor reports whether a recorded value is another, where what has been scrubbed from it may be anything.
func standsFor(recorded, value string) bool {
	if !isScrubbed(recorded) {
		return recorded == value
	}
	parts := scrubbedMarks.Split(recorded, -1)
	last := len(parts) - 1
	rest, found := strings.CutPrefix(value, parts[0])
	for _, part := range parts[1:last] {
		if found {
			_, rest, found = strings.Cut(rest, part)
		}
	}
	return found && strings.HasSuffix(rest, parts[last])
}
