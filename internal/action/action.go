// Package action is the catalogue: everything that Sightline can be asked, each defined once.
// HTTP routes, OpenAPI, MCP tools, CLI flags and the reference all derive from it.
package action

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/incomplete"
	"sightline/internal/base/schema"
	"sightline/internal/page/drive"
	"sightline/internal/session"
)

// Workbench is the Client of calls that a person makes.
const Workbench = "workbench"

// Call asks for one action.
type Call struct {
	Action string
	// ID fills the {id} of the action's path: a session or a note.
	ID string
	// Input is a JSON object, or empty.
	Input []byte
	// Client, when set, tells one caller from another.
	Client string

	// definition is the catalogue's entry, once the service has looked it up.
	definition Action
}

// Reply is an action's answer: JSON with its text, or a file.
type Reply struct {
	JSON []byte
	Text string
	File *File
}

// File is the answer of an action that gives bytes.
type File struct {
	Data []byte
	Type string
	// Name is set for a download.
	Name string
	// Notes say what a picture leaves out.
	Notes []string
	// Incomplete names what had not arrived when a picture was taken.
	Incomplete incomplete.List
	// PageStatus is the HTTP status of a pictured page.
	PageStatus int
	// PageError says why a pictured page shows an error, where its status does not.
	PageError string
	// KeepFor is how long anyone may show the file again, on any site. Zero means that it is private.
	KeepFor time.Duration
	// Tag is the ETag of such a file.
	Tag string
}

// Text makes a File a result like any other.
func (f File) Text() string { return f.Incomplete.After(strings.Join(f.Remarks(), "; ")) }

// Remarks are the page's error, if it has one, and the notes.
func (f File) Remarks() []string {
	if f.PageError == "" {
		return f.Notes
	}
	return append([]string{f.PageError}, f.Notes...)
}

// ShowsError reports a picture of an error page.
func (f File) ShowsError() bool { return f.PageStatus >= http.StatusBadRequest || f.PageError != "" }

// Caller runs actions, in this process or over HTTP. Its errors have fault codes.
type Caller interface {
	Call(ctx context.Context, call Call) (Reply, error)
}

// Result is what an action gives. Text is the form that people and agents read.
type Result interface{ Text() string }

// Action is one entry of the catalogue.
type Action struct {
	Name, Summary string
	Method, Path  string
	// Status is that of success. The default is 200.
	Status int
	// Uploads marks an action whose request may be large.
	Uploads bool
	// Unhurried marks one that bounds its own time, and may outlast the action timeout.
	Unhurried bool
	// OnlyWaits marks one that waits for a person. A service that stops ends it, where it lets others finish.
	OnlyWaits bool
	// PageTime is how long it may have a session's page. The default is the time of one step.
	PageTime time.Duration
	// OnlyLooks marks one that changes nothing in the page, so a person may use it while an agent's call waits.
	OnlyLooks bool

	Input, Output reflect.Type

	run func(ctx context.Context, s *Service, call Call) (Result, error)
}

// InputSchema returns a new schema of the action's input.
func (a Action) InputSchema() *schema.Schema { return schema.For(a.Input) }

// GivesFile reports an action whose answer is bytes, not JSON.
func (a Action) GivesFile() bool { return a.Output == reflect.TypeFor[File]() }

const (
	// twoSteps is the PageTime of an action that holds a load, a wait or a long picture, with a limit of its own.
	twoSteps = 2 * drive.StepTimeout
	// wholeCall is the PageTime of one that only the action timeout ends.
	wholeCall = 24 * time.Hour
)

// define completes an entry with the function that runs it, whose types are the action's input and output.
func define[In any, Out Result](a Action, run func(*Service, context.Context, Call, In) (Out, error)) Action {
	a.Status = cmp.Or(a.Status, http.StatusOK)
	a.PageTime = cmp.Or(a.PageTime, drive.StepTimeout)
	a.Input = reflect.TypeFor[In]()
	a.Output = reflect.TypeFor[Out]()

	a.run = func(ctx context.Context, s *Service, call Call) (Result, error) {
		var in In
		if err := schema.Decode(call.Input, &in); err != nil {
			return nil, err
		}
		return run(s, ctx, call, in)
	}
	return a
}

// onPage defines POST /v1/sessions/{id}/NAME, which has the session to itself while it runs.
func onPage[In any, Out Result](a Action, run func(page, context.Context, In) (Out, error)) Action {
	a.Method = http.MethodPost
	a.Path = "/v1/sessions/{id}/" + a.Name

	return define(a, func(s *Service, ctx context.Context, call Call, in In) (Out, error) {
		var out Out
		err := s.inSession(ctx, call, func(ctx context.Context, p page) (err error) {
			out, err = run(p, ctx, in)
			return err
		})
		return out, err
	})
}

// page is a session during one call.
type page struct {
	*session.Turn
	service *Service
	client  string
}

type nothing struct{}

// Catalogue lists every action.
var Catalogue = sync.OnceValue(func() []Action {
	return slices.Concat(
		sessionActions(),
		pageActions(),
		oneShotActions(),
		noteActions(),
		siteActions(),
		personActions(),
		debugActions(),
	)
})

// Lookup finds an action by name.
func Lookup(name string) (Action, bool) {
	i := slices.IndexFunc(Catalogue(), func(a Action) bool { return a.Name == name })
	if i < 0 {
		return Action{}, false
	}
	return Catalogue()[i], true
}

// Fetch is the call that gets one of the service's own files, by the address that a reply gave.
func Fetch(address string) Call {
	for _, a := range Catalogue() {
		if a.Method != http.MethodGet {
			continue
		}
		values, ok := matchPath(a.Path, address)
		if !ok || values["{name}"] == "" {
			continue
		}
		input, _ := json.Marshal(named{Name: values["{name}"]}) // a string always encodes
		return Call{Action: a.Name, ID: values["{id}"], Input: input}
	}
	return Call{}
}

// matchPath gives what stands in a path for each placeholder of a route.
func matchPath(route, path string) (map[string]string, bool) {
	wanted := strings.Split(route, "/")
	given := strings.Split(path, "/")
	if len(wanted) != len(given) {
		return nil, false
	}

	values := map[string]string{}
	for i, segment := range wanted {
		if strings.HasPrefix(segment, "{") {
			values[segment] = given[i]
		} else if segment != given[i] {
			return nil, false
		}
	}
	return values, true
}

// named is the input of an action whose path ends with {name}.
type named struct {
	Name string `json:"name"`
}

// Encode writes a value as a JSON object with a text field.
func Encode(value any, text string) ([]byte, error) {
	object, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	object = object[:len(object)-1]
	if len(object) > 1 {
		object = append(object, ',')
	}
	object, _ = jsontext.AppendQuote(append(object, `"text":`...), text) // invalid UTF-8 is replaced
	return append(object, '}'), nil
}
