package action

import (
	"context"

	"sightline/internal/base/config"
	"sightline/internal/page/audit"
	"sightline/internal/page/vision"
	"sightline/internal/session"
)

// Audited is a report, with the address of its picture.
type Audited struct {
	audit.Report
	ImageURL string `json:"image_url"`
}

func visionModel(set config.Vision) vision.Model {
	return vision.Model{Provider: set.Provider, Name: set.Model, URL: set.URL, Key: config.VisionKey()}
}

func (p page) audit(ctx context.Context, in audit.Request) (Audited, error) {
	report, err := p.Auditor.Run(ctx, in)
	if err != nil {
		return Audited{}, err
	}
	name := p.KeepUndrawn(report.Picture.Size(), report.Picture.Draw)
	return Audited{Report: report, ImageURL: p.pictureURL(name)}, nil
}

type auditOnceRequest struct {
	session.Options
	audit.Request
}

// auditOnce leaves no session to serve its picture from, so the service keeps the last few.
func (s *Service) auditOnce(ctx context.Context, _ Call, in auditOnceRequest) (Audited, error) {
	var audited Audited
	err := s.onScratchPage(ctx, in.Options, func(ctx context.Context, turn *session.Turn) error {
		report, err := turn.Auditor.RunOn(ctx, audit.Occasion{Asked: turn.Asked, Scripted: true}, in.Request)
		if err != nil {
			return err
		}
		name := s.pictureCache.KeepUndrawn(report.Picture.Size(), report.Picture.Draw)
		audited = Audited{Report: report, ImageURL: scratchPictureURL(turn, name)}
		return nil
	})
	return audited, err
}

// scratchPictureURL holds the session's id, by which a proxy finds the replica that keeps the picture.
func scratchPictureURL(turn *session.Turn, name string) string {
	return "/v1/audits/" + turn.ID + "/pictures/" + name
}

func (s *Service) auditPicture(_ context.Context, _ Call, in named) (File, error) {
	kept, err := s.pictureCache.Find(in.Name)
	return File{Data: kept.Data, Type: kept.Type}, err
}
