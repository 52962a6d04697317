package annotation

import (
	"github.com/go-json-experiment/json/jsontext"
)

// Revisit is what it takes to reach a note's state again, beside the note's viewport and steps.
// Its addresses are whole, so it is stored and never shown. It holds no login.
type Revisit struct {
	Address  string `json:"address"`
	FilePath string `json:"file_path,omitzero"`

	Device            string  `json:"device,omitzero"`
	ColorScheme       string  `json:"color_scheme,omitzero"`
	Locale            string  `json:"locale,omitzero"`
	Timezone          string  `json:"timezone,omitzero"`
	PixelRatio        float64 `json:"pixel_ratio,omitzero"`
	IgnoreHTTPSErrors bool    `json:"ignore_https_errors,omitzero"`

	// Server is the folder that served the page, if that was known.
	Server string `json:"server,omitzero"`
	// Certain is true when the page was known to be the project's.
	Certain bool `json:"certain,omitzero"`

	// FirstAddress is where the document was loaded, and AllSteps is all that was done in it since.
	// They are set when that is more than the note's own steps, as in an app that changes its address by script.
	FirstAddress string           `json:"first_address,omitzero"`
	AllSteps     []jsontext.Value `json:"all_steps,omitzero"`
	// StepsKnown is true when nothing but the load and those steps led to the state.
	StepsKnown bool `json:"steps_known,omitzero"`
	// OpeningSteps are a guess, from the markup, at the steps that are not known.
	OpeningSteps []jsontext.Value `json:"opening_steps,omitzero"`

	// Status is the page's HTTP status, and Posted is true when it was the answer to a form.
	Status int  `json:"status,omitzero"`
	Posted bool `json:"posted,omitzero"`
	// HadPrivate is true when the session had what is not stored: cookies, storage, headers, credentials or mocks.
	HadPrivate bool `json:"had_private,omitzero"`
	// AskedPassword is true when the page showed a password field.
	AskedPassword bool `json:"asked_password,omitzero"`
	// ByPerson is true when the note was made in the workbench or the extension.
	ByPerson bool `json:"by_person,omitzero"`
	// Hovered is true when the mouse was on the note's element.
	Hovered bool `json:"hovered,omitzero"`
	// OwnTab is true when the note was made in the person's own browser, which draws a page a little differently.
	OwnTab bool `json:"own_tab,omitzero"`

	// Written is how the note's element stood in the source.
	Written *SourceMark `json:"written,omitzero"`
	// Worded is how its words stood there.
	Worded *SourceMark `json:"worded,omitzero"`
}

// SourceMark is enough of a file to tell later whether one of its lines has been edited.
type SourceMark struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Digest is that of the line's text, and Copies is how many lines had it.
	Digest uint32 `json:"digest"`
	Copies int    `json:"copies"`
	// Tags counts the file's opening angle brackets.
	Tags int `json:"tags"`
	// Lines counts its lines.
	Lines int `json:"lines,omitzero"`
	// Name is the element's tag, or "" if the line has none such. NamedElsewhere counts those on the other lines.
	Name           string `json:"name,omitzero"`
	NamedElsewhere int    `json:"named_elsewhere,omitzero"`
}
