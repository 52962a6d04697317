package action

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"sightline/browser"
	"sightline/internal/page/drive"
	"sightline/internal/page/source/project"
)

// These serve the workbench, and have no MCP tool.
func personActions() []Action {
	return []Action{
		onPage(Action{
			Name:     "choose_files",
			Summary:  "Answer the file chooser that a person has opened",
			Uploads:  true,
			PageTime: wholeCall,
		}, page.chooseFiles),
		onPage(Action{
			Name:    "authenticate",
			Summary: "Answer the page's HTTP basic authentication, and load it again",
		}, page.authenticate),
		onPage(Action{
			Name:    "login",
			Summary: "Keep the login of the page's project across restarts, or forget it",
		}, page.login),

		onPage(Action{
			Name:     "visit",
			Summary:  "Show a note's page, at its size and place",
			PageTime: wholeCall,
		}, page.visit),

		onPage(Action{
			Name:    "show_element",
			Summary: "Scroll whatever holds an element until it is in view, and give its box",
		}, page.showElement),
		onPage(Action{
			Name:     "try_out",
			Summary:  "Picture the page with other styles or words on an element, and take them back",
			PageTime: twoSteps,
		}, page.tryOut),
		onPage(Action{
			Name:    "expect_element",
			Summary: "Add to the recording that an element has its present words, value and state",
		}, page.expectElement),

		define(Action{
			Name:      "replay",
			Method:    http.MethodPost,
			Path:      "/v1/sessions/{id}/replay",
			Summary:   "Run the session's recording in a session of its own",
			Unhurried: true,
		}, (*Service).replay),
		define(Action{
			Name:    "open_picture",
			Method:  http.MethodPost,
			Path:    "/v1/pasted",
			Summary: "Open a pasted picture in a new session, to make a note on it",
			Status:  http.StatusCreated,
			Uploads: true,
		}, (*Service).openPicture),
	}
}

// said is a result that has only a text.
type said struct{ text string }

func (s said) Text() string { return s.text }

func (said) MarshalJSON() ([]byte, error) { return []byte("{}"), nil }

func (p page) chooseFiles(ctx context.Context, in drive.Files) (said, error) {
	if err := p.Driver.ChooseFiles(ctx, in); err != nil {
		return said{}, err
	}
	return said{fmt.Sprintf("chose %d file(s)", len(in.Files))}, nil
}

func (p page) authenticate(ctx context.Context, in browser.Credentials) (drive.Page, error) {
	in.Origin = cmp.Or(in.Origin, project.Origin(p.URL()))
	p.Driver.Observer.NoteSecret(in.Password)
	p.Driver.Opening.HTTPCredentials = &in
	if err := p.Context().SetCredentials(ctx, in); err != nil {
		return drive.Page{}, err
	}
	return p.Driver.Navigate(ctx, drive.Navigation{History: "reload"})
}
