package agent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// document is JSON with comments, edited in place so that all else in it stays byte for byte.
type document struct {
	root   hujson.Value
	indent string
}

var (
	firstIndent = regexp.MustCompile(`\n([ \t]+)"`)
	ownHook     = regexp.MustCompile(`sightline[^"]* hook\b`)
)

// mergeJSON makes a merge of texts from a change to a document.
func mergeJSON(change func(*document) error) func([]byte) ([]byte, error) {
	return func(text []byte) ([]byte, error) {
		if len(bytes.TrimSpace(text)) == 0 {
			text = []byte("{}\n")
		}
		root, err := hujson.Parse(text)
		if err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
		}

		d := &document{root: root, indent: "  "}
		if found := firstIndent.FindSubmatch(text); found != nil {
			d.indent = string(found[1])
		}
		if err := change(d); err != nil {
			return nil, err
		}
		return d.root.Pack(), nil
	}
}

// encode writes a value, indented for a place at some depth.
func (d *document) encode(value any, depth int) (hujson.Value, error) {
	prefix := jsontext.WithIndentPrefix(strings.Repeat(d.indent, depth))
	encoded, err := json.Marshal(value, json.Deterministic(true), prefix, jsontext.WithIndent(d.indent))
	if err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(encoded)
}

// makeRoom prepares an object or a list for a new last entry, and returns what goes before that entry.
// The comments that ended it stay with the entries that they followed.
func (d *document) makeRoom(ending *hujson.Extra, depth int) hujson.Extra {
	comments := string(bytes.TrimRight(*ending, " \t\n"))
	*ending = hujson.Extra("\n" + strings.Repeat(d.indent, depth-1))
	return hujson.Extra(comments + "\n" + strings.Repeat(d.indent, depth))
}

// ensure puts a value at a path, unless one is there: what the user has written stands. It returns what is there then.
func (d *document) ensure(path []string, value any) (*hujson.Value, error) {
	at := &d.root
	for i, name := range path {
		object, isObject := at.Value.(*hujson.Object)
		if !isObject {
			return nil, fmt.Errorf("%s is not an object", cmp.Or(strings.Join(path[:i], "."), "its content"))
		}
		if existing := at.Find("/" + name); existing != nil {
			at = existing
			continue
		}

		var content any = struct{}{}
		if i == len(path)-1 {
			content = value
		}
		added, err := d.addMember(object, name, content, i+1)
		if err != nil {
			return nil, err
		}
		at = added
	}
	return at, nil
}

func (d *document) addMember(object *hujson.Object, name string, content any, depth int) (*hujson.Value, error) {
	value, err := d.encode(content, depth)
	if err != nil {
		return nil, err
	}
	value.BeforeExtra = hujson.Extra(" ")

	key := hujson.Value{BeforeExtra: d.makeRoom(&object.AfterExtra, depth), Value: hujson.String(name)}
	object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: value})
	return &object.Members[len(object.Members)-1].Value, nil
}

// addHook adds to an event's hooks, unless Sightline has one there.
func (d *document) addHook(event string, hook any) error {
	const depth = 3 // in hooks, in the event's list

	at, err := d.ensure([]string{"hooks", event}, []any{})
	if err != nil {
		return err
	}
	list, isList := at.Value.(*hujson.Array)
	if !isList {
		return fmt.Errorf("hooks.%s is not a list", event)
	}
	entry, err := d.encode(hook, depth)
	if err != nil {
		return err
	}

	existing := minimized(*at)
	if ownHook.Match(existing) || bytes.Contains(existing, minimized(entry)) {
		return nil
	}
	entry.BeforeExtra = d.makeRoom(&list.AfterExtra, depth)
	list.Elements = append(list.Elements, entry)
	return nil
}

// minimized is a value's text without its spaces and comments.
func minimized(value hujson.Value) []byte {
	bare := value.Clone()
	bare.Minimize()
	return bare.Pack()
}

var ownTableHeader = regexp.MustCompile(`(?m)^[ \t]*\[mcp_servers\."?sightline"?\].*\n`)

// mergeTOML adds text, since no TOML library writes a file back with its comments.
// Codex gives a server only a few variables of its environment, and those that env_vars names.
func (s Setup) mergeTOML(text []byte) ([]byte, error) {
	var config struct {
		Servers map[string]map[string]any `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal(text, &config); err != nil {
		return nil, err
	}
	server := config.Servers["sightline"]
	if server["env_vars"] != nil {
		return text, nil
	}

	// Strings and their lists are written the same in JSON and in TOML.
	variables, err := json.Marshal(s.Variables, jsontext.SpaceAfterComma(true))
	if err != nil {
		return nil, err
	}
	command, err := json.Marshal(s.Program)
	if err != nil {
		return nil, err
	}
	variablesLine := fmt.Appendf(nil, "env_vars = %s\n", variables)

	if server != nil {
		header := ownTableHeader.FindIndex(text)
		if header == nil {
			return text, nil // it is written in another form, which stands
		}
		headerEnd := header[1]
		return slices.Insert(text, headerEnd, variablesLine...), nil
	}

	if len(text) > 0 {
		text = append(bytes.TrimSuffix(text, []byte("\n")), "\n\n"...)
	}
	text = fmt.Appendf(text, "[mcp_servers.sightline]\ncommand = %s\nargs = [\"mcp\"]\n%s", command, variablesLine)
	if toml.Unmarshal(text, &config) != nil {
		return nil, errors.New("mcp_servers is an inline table, which cannot be added to")
	}
	return text, nil
}
