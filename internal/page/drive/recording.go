package drive

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// Opening is how a session was opened, in the fields of a check file.
type Opening struct {
	URL               string               `json:"url,omitzero"`
	FilePath          string               `json:"file_path,omitzero"`
	HTML              string               `json:"html,omitzero"`
	Viewport          Viewport             `json:"viewport,omitzero"`
	Device            string               `json:"device,omitzero"`
	ColorScheme       string               `json:"color_scheme,omitzero"`
	Locale            string               `json:"locale,omitzero"`
	Timezone          string               `json:"timezone,omitzero"`
	Headers           map[string]string    `json:"headers,omitzero"`
	HTTPCredentials   *browser.Credentials `json:"http_credentials,omitzero"`
	IgnoreHTTPSErrors bool                 `json:"ignore_https_errors,omitzero"`
	Conditions
	// SignedIn marks a session that began with a saved login.
	SignedIn bool `json:"-"`
	// Served is the address at which the session showed FilePath or HTML.
	Served string `json:"-"`
}

type recordedCheck struct {
	Opening
	StorageState    string   `json:"storage_state,omitzero"`
	AllowStatus     []int    `json:"allow_status,omitzero"`
	AllowExceptions []string `json:"allow_exceptions,omitzero"`
	Steps           []entry  `json:"steps"`
}

// Recording is what a session has done, as a check.
type Recording struct {
	Check jsontext.Value `json:"check"`
	// Variables must be set for the check to run.
	Variables []string `json:"variables"`

	text string
	// filled is the check with the session's own values in place of its variables.
	filled []byte
}

// Filled is the check with its secrets in it, to replay it. It must not be shown.
func (r Recording) Filled() []byte { return r.filled }

// Text is the check as YAML.
func (r Recording) Text() string { return r.text }

// Record returns what the session has done.
func (d *Driver) Record(ctx context.Context) (Recording, error) {
	d.Observer.CollectSecrets(ctx, d.Tab())
	d.noteStatus()
	d.journal.mu.Lock()
	check := recordedCheck{
		Opening:     d.Opening,
		Steps:       slices.Clone(d.journal.entries),
		AllowStatus: slices.Clone(d.journal.statuses),
	}
	overflow := d.journal.overflow
	d.journal.mu.Unlock()
	var vars variables
	check.placeAddresses(&vars)
	check.nameFile(d.FileAt)
	check.nameSecrets(&vars)
	logged, _ := d.Context.Console()
	for _, e := range logged {
		message, _, _ := strings.Cut(e.Text, "\n")
		message = strings.TrimSuffix(scrub.Line(message, 80), "…")
		if e.Uncaught && message != "" && !slices.Contains(check.AllowExceptions, message) &&
			len(check.AllowExceptions) < 20 {
			check.AllowExceptions = append(check.AllowExceptions, message)
		}
	}
	encoded, err := json.Marshal(check, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return Recording{}, err
	}
	filled := rewriteTexts(encoded, func(text string) string {
		for i, name := range vars.names {
			text = strings.ReplaceAll(text, markOpen+name+"}", vars.values[i])
		}
		return text
	})
	encoded = rewriteTexts(encoded, func(text string) string { return vars.write(text, d.Observer.Hide) })
	var remarks string
	if len(vars.names) > 0 {
		remarks += "# Set " + strings.Join(vars.names, ", ") + " in the environment to run this.\n"
	}
	if check.AllowStatus != nil || check.AllowExceptions != nil {
		remarks += "# The session met errors, which are allowed below. Remove those lines to have the check fail on them.\n"
	}
	if overflow {
		remarks += fmt.Sprintf("# The session went on past the %d steps that a check can hold.\n", maxJournalEntries)
	}
	return Recording{Check: encoded, Variables: vars.names, text: remarks + asYAML(encoded), filled: filled}, nil
}

// rewriteTexts changes the strings of valid JSON, but for its names and the steps' actions.
func rewriteTexts(encoded []byte, change func(string) string) []byte {
	var out bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(encoded)), jsontext.NewEncoder(&out)
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		inside, read := decoder.StackIndex(decoder.StackDepth())
		if token.Kind() == '"' && (inside != '{' || read%2 == 0) && decoder.StackPointer().LastToken() != "action" {
			token = jsontext.String(change(token.String()))
		}
		_ = encoder.WriteToken(token)
	}
	return bytes.TrimSpace(out.Bytes())
}

// placeAddresses makes the first navigation the check's page, and later ones on its site paths, so that --base-url can move them all.
func (c *recordedCheck) placeAddresses(vars *variables) {
	if len(c.Steps) == 0 || c.Steps[0].openedURL() == "" {
		return
	}
	first, _ := Address(c.Steps[0].openedURL(), "")
	home, err := url.Parse(first)
	if err != nil {
		return
	}
	if password, given := home.User.Password(); given {
		c.HTTPCredentials, home.User = cmp.Or(
			c.HTTPCredentials,
			&browser.Credentials{Username: home.User.Username(), Password: password},
		), nil
		first = home.String()
	}
	if c.Steps[0].openedURL() != c.Served {
		c.URL, c.FilePath, c.HTML = first, "", ""
	}
	c.Steps = c.Steps[1:]
	for i, step := range c.Steps {
		whole, _ := Address(step.openedURL(), "")
		if path, onSite := strings.CutPrefix(
			whole,
			home.Scheme+"://"+home.Host+"/",
		); step.Kind().Loads && onSite &&
			!strings.HasPrefix(path, "/") {
			c.Steps[i].Action = OpenStep("/" + path).Action
		} else if other, err := url.Parse(
			whole,
		); step.Kind().Loads && whole != "" &&
			err == nil {
			// A path is relative to the page that a replay is on, which from here on may be another site's.
			if password, given := other.User.Password(); given {
				hidden := strings.Replace(whole, ":"+password+"@", ":"+vars.of("HTTP password", password)+"@", 1)
				c.Steps[i].Action = OpenStep(hidden).Action
			}
			home = &url.URL{}
		}
	}
}

// nameFile puts a local file in the place of its address, whose port lasts only as long as the service.
func (c *recordedCheck) nameFile(fileAt func(string) string) {
	first, err := url.Parse(c.URL)
	if fileAt == nil || err != nil || fileAt(c.URL) == "" {
		return
	}
	c.FilePath, c.URL = fileAt(c.URL), ""
	if first.RawQuery != "" || first.Fragment != "" {
		name := first.Path[strings.LastIndex(first.Path, "/")+1:]
		route := url.URL{Path: "/" + name, RawQuery: first.RawQuery, Fragment: first.Fragment}
		c.Steps = slices.Insert(c.Steps, 0, entry{Step: OpenStep(route.String())})
	}
}

func (c *recordedCheck) nameSecrets(vars *variables) {
	c.Headers = maps.Clone(c.Headers)
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		c.Headers[name] = vars.of(name+" header", c.Headers[name])
	}
	if given := c.HTTPCredentials; given != nil {
		c.HTTPCredentials = &browser.Credentials{
			Username: given.Username,
			Password: vars.of("HTTP password", given.Password),
			Origin:   given.Origin,
		}
	}
	if c.SignedIn {
		c.StorageState = vars.of("storage state", markOpen)
	}
	for i, step := range c.Steps {
		if typed, ok := step.Action.(*TypeStep); ok && step.secretField != "" && *typed.Text != "" {
			named := *typed
			named.Text = new(vars.of(step.secretField, *typed.Text))
			c.Steps[i].Action = &named
		}
	}
}
