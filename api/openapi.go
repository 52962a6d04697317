package api

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
)

type object = map[string]any

var openAPI = sync.OnceValue(func() []byte {
	paths := map[string]object{
		"/healthz": {
			"get": plainOperation("health", "Say that the service runs, and its version", "application/json", true),
		},
		"/readyz":  {"get": plainOperation("ready", "Say whether the browser can be used", "application/json", true)},
		"/metrics": {"get": plainOperation("metrics", "Give Prometheus the service's figures", "text/plain", false)},
		"/v1/events": {
			"get": plainOperation(
				"events",
				"Stream changes to notes; resume with Last-Event-ID",
				"text/event-stream",
				false,
			),
		},
		"/v1/stop": {"post": plainOperation("stop", "Stop the service", "application/json", false)},
	}
	for _, a := range action.Catalogue() {
		if paths[a.Path] == nil {
			paths[a.Path] = object{}
		}
		paths[a.Path][strings.ToLower(a.Method)] = operation(a)
	}
	document, err := json.Marshal(object{
		"openapi": "3.1.0",
		"info": object{
			"title":       "Sightline",
			"version":     config.Version,
			"description": "Drive, picture and annotate pages in Chromium.",
		},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas": object{"Failure": withText(reflect.TypeFor[struct {
				Error fault.Error `json:"error"`
			}]())},
		},
	})
	if err != nil {
		panic(err) // the catalogue is the program's own
	}
	return document
})

func content(mediaType string, s any) object { return object{mediaType: object{"schema": s}} }

func plainOperation(id, summary, mediaType string, open bool) object {
	op := object{
		"operationId": id,
		"summary":     summary,
		"responses":   object{"200": object{"description": "OK", "content": content(mediaType, object{})}},
	}
	if open {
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
	success := content("*/*", object{"type": "string", "format": "binary"})
	if !a.GivesFile() {
		success = content("application/json", withText(a.Output))
	}
	op := object{"operationId": a.Name, "summary": a.Summary, "responses": object{
		strconv.Itoa(a.Status): object{"description": http.StatusText(a.Status), "content": success},
		"default": object{
			"description": "An error",
			"content":     content("application/json", object{"$ref": "#/components/schemas/Failure"}),
		},
	}}
	parameters := []object{}
	if strings.Contains(a.Path, "{id}") {
		parameters = append(
			parameters,
			object{"name": "id", "in": "path", "required": true, "schema": object{"type": "string"}},
		)
	}
	input := a.InputSchema()
	if a.Method == http.MethodGet {
		for _, name := range input.PropertyOrder {
			in := "query"
			if strings.Contains(a.Path, "{"+name+"}") {
				in = "path"
			}
			parameters = append(
				parameters,
				object{
					"name":     name,
					"in":       in,
					"required": slices.Contains(input.Required, name),
					"schema":   input.Properties[name],
				},
			)
		}
	} else if len(input.Properties) > 0 {
		op["requestBody"] = object{"required": len(input.Required) > 0, "content": content("application/json", input)}
	}
	op["parameters"] = parameters
	if input.Properties["signature"] != nil {
		op["security"] = []object{}
	}
	return op
}
