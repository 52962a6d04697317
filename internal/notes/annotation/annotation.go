// Package annotation keeps people's notes on pages, with their pictures and threads.
package annotation

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
	"sightline/pick"
)

// The statuses of a note. The first two are open.
const (
	Pending      = "pending"
	Acknowledged = "acknowledged"
	Resolved     = "resolved"
	Dismissed    = "dismissed"
)

// Who writes in a thread.
const (
	Person = "human"
	Agent  = "agent"
	System = "system"
)

// The limits of a note.
const (
	LongestComment = 4000
	LongestMessage = 8000
	MostRegions    = 8
	maxThread      = 500
)

// Open lists the statuses of a note that still wants an answer.
var Open = []string{Pending, Acknowledged}

// Annotation is a note on something that a person picked.
type Annotation struct {
	ID       string `json:"id"`
	Number   int64  `json:"number"`
	Status   string `json:"status"`
	Comment  string `json:"comment"`
	Intent   string `json:"intent"`
	Severity string `json:"severity"`
	pick.Pick
	CropURL  string    `json:"crop_url"`
	Regions  []Region  `json:"regions"`
	Thread   []Message `json:"thread"`
	AfterURL string    `json:"after_url,omitzero"`
	// Wanted is what the person tried on the element and asks for, and WantedURL its picture.
	Wanted    *Wanted `json:"wanted,omitzero"`
	WantedURL string  `json:"wanted_url,omitzero"`
	// ReferenceURL is a picture that the person pasted in.
	ReferenceURL string `json:"reference_url,omitzero"`
	// Steps led to the page's state since it came to its address, and Console holds its errors then.
	Steps   []jsontext.Value `json:"steps,omitzero"`
	Console []string         `json:"console,omitzero"`
	// Held keeps it from agents until the person sends it.
	Held bool `json:"held,omitzero"`
	// Outcome is what had changed when it was resolved.
	Outcome *Outcome `json:"outcome,omitzero"`
	// Session is the browser session that it was made in, and PageID identifies its page across sessions.
	Session string `json:"session"`
	PageID  string `json:"page_id"`
	// CurrentPageID is set when the page has got another id since, as when its project became known.
	CurrentPageID string `json:"current_page_id,omitzero"`
	ProjectRoot   string `json:"project_root,omitzero"`
	// Project is the name of that folder.
	Project   string    `json:"project,omitzero"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`

	Revisit Revisit `json:"-"`
}

// Revisit is what it takes to see a note's page again. Its address is whole, so it is stored and never shown.
type Revisit struct {
	Address     string `json:"address"`
	FilePath    string `json:"file_path,omitzero"`
	Device      string `json:"device,omitzero"`
	ColorScheme string `json:"color_scheme,omitzero"`
	Locale      string `json:"locale,omitzero"`
	// Server is the folder that served the page, if that was known.
	Server string `json:"server,omitzero"`
	// Certain is true when the page was known to be the project's.
	Certain bool `json:"certain,omitzero"`
}

// Region is a lettered part of the picture, with what the person drew on it.
type Region struct {
	Label     string         `json:"label"`
	Region    browser.Box    `json:"region"`
	Marks     []picture.Mark `json:"marks"`
	CropURL   string         `json:"crop_url"`
	Elements  []pick.Element `json:"elements"`
	ImageOnly bool           `json:"image_only"`
	Reason    string         `json:"reason,omitzero"`
	Truncated bool           `json:"truncated"`
	Mapping   *pick.Mapping  `json:"mapping,omitzero"`
}

// Message is one entry of a thread.
type Message struct {
	Role string `json:"role"`
	// Kind is reply, acknowledge, resolve, dismiss, reopen, proof or run.
	Kind string    `json:"kind"`
	Body string    `json:"body"`
	Time time.Time `json:"created_at"`
}

// PictureURL is where one of a note's pictures is served.
func PictureURL(id, name string) string { return "/v1/annotations/" + id + "/pictures/" + name }

// Page is the id that the note's page has now.
func (a *Annotation) Page() string { return cmp.Or(a.CurrentPageID, a.PageID) }

// IsOpen reports a note that still wants an answer.
func (a *Annotation) IsOpen() bool { return slices.Contains(Open, a.Status) }

// Check finds the mistakes in what a person can write.
func (a *Annotation) Check() error {
	switch {
	case utf8.RuneCountInString(a.Comment) > LongestComment:
		return fault.New(
			fault.Invalid,
			"the comment has %d characters, and the limit is %d",
			utf8.RuneCountInString(a.Comment),
			LongestComment,
		)
	case !slices.Contains([]string{"fix", "change", "question", "approve"}, a.Intent):
		return fault.New(fault.Invalid, "intent must be fix, change, question or approve")
	case !slices.Contains([]string{"blocking", "important", "minor"}, a.Severity):
		return fault.New(fault.Invalid, "severity must be blocking, important or minor")
	}
	return nil
}

// Post adds a message to the thread, and moves the note to the status that its kind implies.
func (a *Annotation) Post(role, kind, body string) error {
	switch closes := kind == "resolve" || kind == "dismiss"; {
	case utf8.RuneCountInString(body) > LongestMessage:
		return fault.New(
			fault.Invalid,
			"the message has %d characters, and the limit is %d",
			utf8.RuneCountInString(body),
			LongestMessage,
		)
	case kind == "reply" && strings.TrimSpace(body) == "":
		return fault.New(fault.Invalid, "a reply needs a message")
	case kind == "reply" && len(a.Thread) >= maxThread:
		return fault.New(fault.Conflict, "the thread has %d messages; go on in a new note", len(a.Thread))
	case (closes || kind == "acknowledge") && !a.IsOpen():
		return fault.New(fault.Conflict, "note %d is already %s; reopen it first", a.Number, a.Status)
	case kind == "reopen" && a.IsOpen():
		return fault.New(fault.Conflict, "note %d is open already", a.Number)
	case kind == "acknowledge":
		a.Status = Acknowledged
		return nil
	case kind == "reopen":
		a.Status, a.AfterURL, a.Outcome = Pending, "", nil
	case closes:
		a.Status = map[string]string{"resolve": Resolved, "dismiss": Dismissed}[kind]
	}
	a.Thread = append(a.Thread, Message{role, kind, body, time.Now().UTC()})
	return nil
}
