package action

import (
	"context"

	"sightline/internal/base/fault"
	"sightline/internal/check"
	"sightline/internal/session"
)

// These open a page of their own, so any replica can answer them.
func oneShotActions() []Action {
	return []Action{
		define("preview", "POST /v1/screenshot", "Picture a page with no session", (*Service).preview).with(uploads),
		define(
			"sign",
			"POST /v1/screenshot/sign",
			"Make an expiring address that gives a page's picture without the token",
			(*Service).sign,
		),
		define("signed_preview", "GET /v1/screenshot", "Picture a page, by a signed address", (*Service).signedPreview),
		define("audit_once", "POST /v1/audit", "Audit a page with no session", (*Service).auditOnce).with(uploads),
		define(
			"compare_once",
			"POST /v1/compare",
			"List the causes of the differences between two pages, with no session",
			(*Service).compareOnce,
		).with(uploads),
		define(
			"audit_picture",
			"GET /v1/audits/{id}/pictures/{name}",
			"Get the picture of such an audit or comparison",
			(*Service).auditPicture,
		),
		define(
			"run_check",
			"POST /v1/check",
			"Run one check in a session of its own",
			(*Service).check,
		).with(uploads).
			with(unhurried),
	}
}

// scratch opens a page in a session that nobody else can find. Remove it when done.
func (s *Service) scratch(ctx context.Context, options session.Options) (*session.Session, error) {
	if options.Page == (session.Page{}) {
		return nil, fault.New(fault.Invalid, "give the url, file_path or html of the page")
	}
	opened, err := s.Sessions.Scratch(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := opened.Load(ctx, options.Page); err != nil {
		s.Sessions.Remove(opened)
		return nil, err
	}
	return opened, nil
}

// check gives each step the action timeout, and the whole none.
func (s *Service) check(ctx context.Context, _ Call, in check.Request) (result check.Result, err error) {
	if err := in.Validate(); err != nil {
		return result, err
	}
	opening, cancel := context.WithTimeout(ctx, s.Settings.ActionTimeout)
	defer cancel()
	scratch, err := s.Sessions.Scratch(opening, in.SessionOptions())
	if err != nil {
		return result, err
	}
	defer s.Sessions.Remove(scratch)
	err = scratch.Do(ctx, func(ctx context.Context) error {
		result, err = check.Run(ctx, scratch, in, s.Settings.ActionTimeout)
		return err
	})
	return result, err
}
