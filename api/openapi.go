package api

import (
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
)

type object = map[string]any

// plainRoute is one that is no action of the catalogue.
type plainRoute struct {
	method, path, id, summary, mediaType string
	needsNoToken                         bool
}

const jsonType = "application/json"

var plainRoutes = []plainRoute{
	{"get", "/healthz", "health", "Say that the service runs, and its version", jsonType, true},
	{"get", "/readyz", "ready", "Say whether the browser can be used", jsonType, true},
	{"get", "/metrics", "metrics", "Give Prometheus the service's figures", "text/plain", false},
	{"get", "/v1/events", "events", "Stream changes to notes; resume with Last-Event-ID", "text/event-stream", false},
	{"post", "/v1/stop", "stop", "Stop the service", jsonType, false},
}

type describedFailure struct {
	Error fault.Error `json:"error"`
}

var openAPI = sync.OnceValue(func() []byte {
	description := object{
		"openapi": "3.1.0",
		"info": object{
			"title":       "Sightline",
			"version":     config.Version,
			"description": "Drive, picture and annotate pages in Chromium.",
		},
		"security": []object{{"token": []string{}}},
		"paths":    describePaths(),
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas":         object{"Failure": withText(reflect.TypeFor[describedFailure]())},
		},
	}

	document, err := json.Marshal(description, json.Deterministic(true))
	if err != nil {
		panic(err) // the catalogue is the program's own
	}
	return document
})

func describePaths() map[string]object {
	paths := map[string]object{}
	for _, route := range plainRoutes {
		paths[route.path] = object{route.method: route.operation()}
	}
	for _, a := range action.Catalogue() {
		if paths[a.Path] == nil {
			paths[a.Path] = object{}
		}
		paths[a.Path][strings.ToLower(a.Method)] = operation(a)
	}
	return paths
}

func content(mediaType string, s any) object { return object{mediaType: object{"schema": s}} }

func (r plainRoute) operation() object {
	op := object{
		"operationId": r.id,
		"summary":     r.summary,
		"responses":   object{"200": object{"description": "OK", "content": content(r.mediaType, object{})}},
	}
	if r.needsNoToken {
		op["security"] = []object{}
	}
	return op
}

func withText(t reflect.Type) *schema.Schema {
	s := schema.For(t)
	s.Properties["text"] = &schema.Schema{
		Type:        "string",
		Description: "The compact form that the CLI prints and MCP returns.",
	}
	s.Required = append(s.Required, "text")
	return s
}

func operation(a action.Action) object {
	input := a.InputSchema()
	op := object{
		"operationId": a.Name,
		"summary":     a.Summary,
		"parameters":  parameters(a, input),
		"responses":   responses(a),
	}

	if a.Method != http.MethodGet && len(input.Properties) > 0 {
		op["requestBody"] = object{"required": len(input.Required) > 0, "content": content(jsonType, input)}
	}
	if input.Properties["signature"] != nil {
		op["security"] = []object{}
	}
	return op
}

func responses(a action.Action) object {
	success := content("*/*", object{"type": "string", "format": "binary"})
	if !a.GivesFile() {
		success = content(jsonType, withText(a.Output))
	}
	failure := content(jsonType, object{"$ref": "#/components/schemas/Failure"})
	return object{
		strconv.Itoa(a.Status): object{"description": http.StatusText(a.Status), "content": success},
		"default":              object{"description": "An error", "content": failure},
	}
}

func parameters(a action.Action, input *schema.Schema) []object {
	var all []object
	if strings.Contains(a.Path, "{id}") {
		all = append(all, object{"name": "id", "in": "path", "required": true, "schema": object{"type": "string"}})
	}
	if a.Method != http.MethodGet {
		return all
	}

	for _, name := range input.PropertyOrder {
		in := "query"
		if strings.Contains(a.Path, "{"+name+"}") {
			in = "path"
		}
		required := slices.Contains(input.Required, name)
		all = append(all, object{"name": name, "in": in, "required": required, "schema": input.Properties[name]})
	}
	return all
}
