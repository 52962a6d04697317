package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// document is JSON with comments, edited in place so that all else in it stays byte for byte.
type document struct {
	root   hujson.Value
	indent string
	err    error
}

var (
	firstIndent = regexp.MustCompile(`\n([ \t]+)"`)
	ownHook     = regexp.MustCompile(`sightline[^"]* hook\b`)
)

func mergeJSON(change func(*document)) func([]byte) ([]byte, error) {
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
		change(d)
		return d.root.Pack(), d.err
	}
}

// fresh writes a value for a place at some depth.
func (d *document) fresh(value any, depth int) hujson.Value {
	encoded, _ := json.MarshalIndent(value, strings.Repeat(d.indent, depth), d.indent)
	parsed, _ := hujson.Parse(encoded)
	return parsed
}

// room moves the comments that end a list to before a new last entry, and returns what goes before that entry.
func (d *document) room(ending *hujson.Extra, depth int) hujson.Extra {
	before := hujson.Extra(string(bytes.TrimRight(*ending, " \t\n")) + "\n" + strings.Repeat(d.indent, depth))
	*ending = hujson.Extra("\n" + strings.Repeat(d.indent, depth-1))
	return before
}

// set puts a value at a path, unless one is there: what the user has written stands. It returns what is there then.
func (d *document) set(path []string, value any) *hujson.Value {
	at := &d.root
	for depth, name := range path {
		object, ok := at.Value.(*hujson.Object)
		if !ok {
			d.err = fmt.Errorf("%s is not an object", cmp.Or(strings.Join(path[:depth], "."), "its content"))
			return &hujson.Value{}
		}
		at = at.Find("/" + name)
		if at == nil {
			member := hujson.ObjectMember{
				Name:  hujson.Value{BeforeExtra: d.room(&object.AfterExtra, depth+1), Value: hujson.String(name)},
				Value: d.fresh(struct{}{}, 0),
			}
			if depth == len(path)-1 {
				member.Value = d.fresh(value, depth+1)
			}
			member.Value.BeforeExtra = hujson.Extra(" ")
			object.Members = append(object.Members, member)
			at = &object.Members[len(object.Members)-1].Value
		}
	}
	return at
}

func (d *document) addHook(event string, hook any) {
	at := d.set([]string{"hooks", event}, []any{})
	list, ok := at.Value.(*hujson.Array)
	if !ok {
		d.err = cmp.Or(d.err, fmt.Errorf("hooks.%s is not a list", event))
		return
	}
	entry, bare := d.fresh(hook, 3), at.Clone()
	bare.Minimize()
	wanted := entry.Clone()
	wanted.Minimize()
	if !ownHook.Match(bare.Pack()) && !bytes.Contains(bare.Pack(), wanted.Pack()) {
		entry.BeforeExtra = d.room(&list.AfterExtra, 3)
		list.Elements = append(list.Elements, entry)
	}
}

var ownTable = regexp.MustCompile(`(?m)^[ \t]*\[mcp_servers\."?sightline"?\].*\n?`)

// mergeTOML adds text, since no TOML library writes a file back with its comments.
// Codex gives a server only a few variables of its environment, and those that env_vars names.
func (s Setup) mergeTOML(text []byte) ([]byte, error) {
	var config struct {
		Servers map[string]map[string]any `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal(text, &config); err != nil || config.Servers["sightline"]["env_vars"] != nil {
		return text, err
	}
	variables, _ := json.Marshal(s.Variables) // these strings are the same in JSON and in TOML
	forwarded := fmt.Appendf(nil, "env_vars = %s\n", bytes.ReplaceAll(variables, []byte(","), []byte(", ")))
	if config.Servers["sightline"] != nil {
		header := ownTable.FindIndex(text)
		if header == nil || text[header[1]-1] != '\n' {
			return text, nil // it is written in another form, which stands
		}
		return slices.Insert(text, header[1], forwarded...), nil
	}
	if len(text) > 0 {
		text = append(bytes.TrimSuffix(text, []byte("\n")), "\n\n"...)
	}
	command, _ := json.Marshal(s.Program)
	text = fmt.Appendf(text, "[mcp_servers.sightline]\ncommand = %s\nargs = [\"mcp\"]\n%s", command, forwarded)
	if toml.Unmarshal(text, &config) != nil {
		return nil, errors.New("mcp_servers is an inline table, which cannot be added to")
	}
	return text, nil
}
