package action

import (
	"context"
	"net/http"

	"sightline/internal/base/fault"
	"sightline/internal/session"
)

// These have no MCP tool: it is for the person to offer a tab where they are signed in.
func attachActions() []Action {
	return []Action{
		define(Action{
			Name:    "personal_tabs",
			Method:  http.MethodGet,
			Path:    "/v1/personal/tabs",
			Summary: "List the tabs of your own browser",
		}, (*Service).personalTabs),
		define(Action{
			Name:    "attach",
			Method:  http.MethodPost,
			Path:    "/v1/sessions/{id}/attach",
			Summary: "Make a tab of your own browser the named session",
			Status:  http.StatusCreated,
		}, (*Service).attach),
	}
}

type personalTabList struct {
	Tabs []session.PersonalTab `json:"tabs"`
}

func (l personalTabList) Text() string {
	return linesOr("no web page is open in your browser", l.Tabs, session.PersonalTab.Text)
}

func (s *Service) personalTabs(ctx context.Context, _ Call, in session.Whose) (personalTabList, error) {
	tabs, err := s.Sessions.PersonalTabs(ctx, in)
	return personalTabList{Tabs: tabs}, err
}

type attachRequest struct {
	Tab string `json:"tab" jsonschema:"The tab's id, or a part of its address or title."`
	session.Whose
	ProjectRoot string `json:"project_root,omitzero" jsonschema:"The folder of the app's source. Default: found from the dev server."`
}

func (s *Service) attach(ctx context.Context, call Call, in attachRequest) (opened, error) {
	if in.Tab == "" {
		return opened{}, fault.New(
			fault.Invalid,
			"tab must be a tab's id, or a part of its address or title; GET /v1/personal/tabs lists them",
		)
	}
	made, page, err := s.Sessions.Attach(ctx, call.ID, in.Whose, in.Tab, in.ProjectRoot)
	if err != nil {
		return opened{}, err
	}
	return opened{ID: made.ID, Name: made.Name, Page: page}, nil
}
