// Package annotation keeps people's notes on pages, with their pictures and threads.
package annotation

import (
	"cmp"
	"slices"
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

// The limits of a note.
const (
	LongestComment = 4000
	MostRegions    = 8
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

// Page is the id that the note's page has now.
func (a *Annotation) Page() string { return cmp.Or(a.CurrentPageID, a.PageID) }

// IsOpen reports a note that still wants an answer.
func (a *Annotation) IsOpen() bool { return slices.Contains(Open, a.Status) }

var (
	intents    = []string{"fix", "change", "question", "approve"}
	severities = []string{"blocking", "important", "minor"}
)

// Check finds the mistakes in what a person can write.
func (a *Annotation) Check() error {
	if length := utf8.RuneCountInString(a.Comment); length > LongestComment {
		return fault.New(fault.Invalid, "the comment has %d characters, and the limit is %d", length, LongestComment)
	}
	if !slices.Contains(intents, a.Intent) {
		return fault.New(fault.Invalid, "intent must be fix, change, question or approve")
	}
	if !slices.Contains(severities, a.Severity) {
		return fault.New(fault.Invalid, "severity must be blocking, important or minor")
	}
	return nil
}
