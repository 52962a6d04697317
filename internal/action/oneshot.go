package action

import (
	"context"
	"net/http"

	"sightline/internal/base/fault"
	"sightline/internal/check"
	"sightline/internal/page/story"
	"sightline/internal/session"
	"sightline/internal/state"
)

// These open a page of their own, so any replica can answer them.
func oneShotActions() []Action {
	return []Action{
		define(Action{
			Name:    "preview",
			Method:  http.MethodPost,
			Path:    "/v1/screenshot",
			Summary: "Picture a page with no session",
			Uploads: true,
		}, (*Service).preview),

		define(Action{
			Name:    "sign",
			Method:  http.MethodPost,
			Path:    "/v1/screenshot/sign",
			Summary: "Make an expiring address that gives a page's picture without the token",
		}, (*Service).sign),

		define(Action{
			Name:    "signed_preview",
			Method:  http.MethodGet,
			Path:    "/v1/screenshot",
			Summary: "Picture a page, by a signed address",
		}, (*Service).signedPreview),

		define(Action{
			Name:    "audit_once",
			Method:  http.MethodPost,
			Path:    "/v1/audit",
			Summary: "Audit a page with no session",
			Uploads: true,
		}, (*Service).auditOnce),

		define(Action{
			Name:    "compare_once",
			Method:  http.MethodPost,
			Path:    "/v1/compare",
			Summary: "List the causes of the differences between two pages, with no session",
			Uploads: true,
		}, (*Service).compareOnce),

		define(Action{
			Name:    "audit_picture",
			Method:  http.MethodGet,
			Path:    "/v1/audits/{id}/pictures/{name}",
			Summary: "Get the picture of such an audit or comparison",
		}, (*Service).auditPicture),

		define(Action{
			Name:      "run_check",
			Method:    http.MethodPost,
			Path:      "/v1/check",
			Summary:   "Run one check in a session of its own",
			Uploads:   true,
			Unhurried: true,
		}, (*Service).check),
	}
}

// onScratchPage runs work on a page that is loaded in a session of its own.
func (s *Service) onScratchPage(ctx context.Context, options session.Options, work session.Work) error {
	if options.Page == (session.Page{}) {
		return fault.New(fault.Invalid, "give the url, file_path or html of the page")
	}
	return s.Sessions.InScratch(ctx, options, func(ctx context.Context, turn *session.Turn) error {
		if err := turn.Load(ctx, options.Page); err != nil {
			return err
		}
		if err := story.Require(ctx, turn.Tab()); err != nil {
			return err
		}
		return work(ctx, turn)
	})
}

// check gives each step the action timeout, and the whole none.
func (s *Service) check(ctx context.Context, _ Call, in check.Request) (result check.Result, err error) {
	if err := in.Validate(); err != nil {
		return result, err
	}

	// A check goes the way itself, since it has steps before its page, and steps that no batch has.
	wanted := state.State{Options: in.SessionOptions()}
	mode := state.Mode{OpeningTime: s.Settings.ActionTimeout}
	err = state.Open(ctx, s.Sessions, wanted, mode, func(ctx context.Context, visit *state.Visit) error {
		result, err = check.Run(ctx, visit.Turn, in, s.Settings.ActionTimeout)
		return err
	})
	return result, err
}
