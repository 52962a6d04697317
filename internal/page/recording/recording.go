package recording

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
)

const maxAllowedExceptions = 20

// Opening is how a session was opened, in the fields of a check file.
type Opening struct {
	URL             string               `json:"url,omitzero"`
	FilePath        string               `json:"file_path,omitzero"`
	HTML            string               `json:"html,omitzero"`
	Others          jsontext.Value       `json:",inline"`
	Headers         map[string]string    `json:"headers,omitzero"`
	HTTPCredentials *browser.Credentials `json:"http_credentials,omitzero"`
}

// Session is what a recording needs to know beside the steps.
type Session struct {
	Opening Opening
	// SignedIn marks a session that began with a saved login.
	SignedIn bool
	// Served is the address at which the session showed its FilePath or HTML.
	Served string
	// FileAt, when set, gives the local file that is served at an address, or "".
	FileAt  func(address string) string
	Console []browser.ConsoleEntry
	Secrets *scrub.Secrets
}

// check is a check file.
type check struct {
	Opening         Opening  `json:"-"`
	StorageState    string   `json:"storage_state,omitzero"`
	AllowStatus     []int    `json:"allow_status,omitzero"`
	AllowExceptions []string `json:"allow_exceptions,omitzero"`
	Steps           []Step   `json:"steps"`
}

// Recording is what a session has done, as a check.
type Recording struct {
	Check jsontext.Value `json:"check"`
	// Variables must be set for the check to run.
	Variables  []string        `json:"variables"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`

	text   string
	filled []byte
}

// Text is the check as YAML.
func (r Recording) Text() string { return r.text }

// Filled is the check with its secrets in it, and without its login, to replay it. It must not be shown.
func (r Recording) Filled() []byte { return r.filled }

// Verbatim keeps all of it: its secrets are variables, and with anything else hidden it would not run.
func (Recording) Verbatim() scrub.Whole { return scrub.Whole{All: true} }

// Record gives the journal as a check, without the steps at some indexes.
func (j *Journal) Record(session Session, omit []int) (Recording, error) {
	journal := j.contents()
	opening, entries := startAtFirstPage(session, journal.entries)
	if len(omit) > 0 {
		trimmed, err := trim(journal.entries, entries, omit)
		if err != nil {
			return Recording{}, err
		}
		opening, entries = startAtFirstPage(session, trimmed)
	}

	plain := check{
		Opening:         opening,
		AllowStatus:     journal.statuses,
		AllowExceptions: exceptionsIn(session.Console, session.Secrets),
		Steps:           plainSteps(entries),
	}
	filled, err := plain.encode()
	if err != nil {
		return Recording{}, err
	}

	vars := &variables{session: session.Secrets}
	marked, err := plain.withMarks(vars, entries, session.SignedIn).encode()
	if err != nil {
		return Recording{}, err
	}
	written, err := vars.write(marked)
	if err != nil {
		return Recording{}, err
	}
	file, err := asYAML(written)
	if err != nil {
		return Recording{}, err
	}
	return Recording{
		Check:      written,
		Variables:  vars.names,
		Incomplete: journal.missing,
		text:       remarks(vars.names, plain, journal.missing) + file,
		filled:     filled,
	}, nil
}

// trim gives the journal without some of a check's steps. Without its first ones, it begins where the next one did.
func trim(journal, steps []Entry, omit []int) ([]Entry, error) {
	for _, index := range omit {
		if index < 0 || index >= len(steps) {
			const format = "omit names step %d, and the recording has %d, counted from 0"
			return nil, fault.New(fault.Invalid, format, index, len(steps))
		}
	}
	var kept []Entry
	for index, entry := range steps {
		if !slices.Contains(omit, index) && !entry.isImplied {
			kept = append(kept, entry)
		}
	}

	startsLater := slices.Contains(omit, 0) && len(kept) > 0
	switch {
	case startsLater && kept[0].Opens != "":
		return kept, nil
	case startsLater && strings.HasPrefix(kept[0].At, "http"):
		return slices.Insert(kept, 0, navigationTo(kept[0].At)), nil
	case len(journal) > 0 && journal[0].Opens != "":
		return slices.Insert(kept, 0, journal[0]), nil
	}
	return kept, nil
}

func navigationTo(address string) Entry {
	return Entry{Step: Step{Action: "navigate", URL: address}, Loads: true, Opens: address}
}

// encode puts all of the opening's fields before the check's own.
func (c check) encode() ([]byte, error) {
	opening, err := encode(c.Opening)
	if err != nil {
		return nil, err
	}
	own, err := encode(c)
	if err != nil || string(opening) == "{}" {
		return own, err
	}
	return slices.Concat(opening[:len(opening)-1], []byte(","), own[1:]), nil
}

func encode(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

// withMarks has a variable's mark in every place that is a secret's, however short or ordinary that secret is.
func (c check) withMarks(vars *variables, entries []Entry, signedIn bool) check {
	headers := maps.Clone(c.Opening.Headers)
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		headers[name] = vars.markOf(name+" header", headers[name])
	}
	c.Opening.Headers = headers

	if c.Opening.HTTPCredentials != nil {
		credentials := *c.Opening.HTTPCredentials
		credentials.Password = vars.markOf("HTTP password", credentials.Password)
		c.Opening.HTTPCredentials = &credentials
	}
	if signedIn {
		c.StorageState = vars.markOf("storage state", "\x00") // its path is not known here
	}

	c.Steps = vars.stepsOf(entries)
	for i, step := range c.Steps {
		c.Steps[i].URL = withMarkedPassword(vars, step.URL)
	}
	return c
}

// passwordInAddress matches up to the @ of scheme://user:password@host.
var passwordInAddress = regexp.MustCompile(`^((?:\w+://)?[^/:@]*:)([^/?#]+)@`)

func withMarkedPassword(vars *variables, address string) string {
	parts := passwordInAddress.FindStringSubmatch(address)
	if parts == nil {
		return address
	}
	beforePassword, password := parts[1], parts[2]
	fromHost := address[len(parts[0]):]
	return beforePassword + vars.markOf("HTTP password", password) + "@" + fromHost
}

// exceptionsIn gives the start of each uncaught exception's message, up to any secret in it.
func exceptionsIn(console []browser.ConsoleEntry, secrets *scrub.Secrets) []string {
	scrubber := scrub.NewScrubber(secrets)
	var messages []string
	for _, entry := range console {
		if !entry.Uncaught || len(messages) == maxAllowedExceptions {
			continue
		}
		message := scrubber.Text(entry.Text)
		for _, end := range []string{"\n", scrub.Hidden, scrub.Redacted} {
			message, _, _ = strings.Cut(message, end)
		}
		message = strings.TrimSuffix(scrub.Line(message, 80), "…")
		if message != "" && !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	return messages
}

// remarks are the comments that head the file.
func remarks(variables []string, c check, missing incomplete.List) string {
	var text string
	if len(variables) > 0 {
		text += "# Set " + strings.Join(variables, ", ") + " in the environment to run this.\n"
	}
	if len(c.AllowStatus) > 0 || len(c.AllowExceptions) > 0 {
		text += "# The session met errors, which are allowed below. Remove those lines to have the check fail on them.\n"
	}
	for _, line := range missing.Lines() {
		text += "# " + line + "\n"
	}
	return text
}
