package action

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/picture"
	"sightline/pick"
)

type drawnRegion struct {
	Label  string         `json:"label,omitzero" jsonschema:"Default: A, B, C and so on."`
	Region browser.Box    `json:"region"`
	Marks  []picture.Mark `json:"marks,omitzero" bulk:"true"`
}

type noteRequest struct {
	Session string `json:"session" jsonschema:"The id or name of the session that holds the capture."`
	pick.Request
	Wording
	Wanted  *annotation.Wanted `json:"wanted,omitzero" jsonschema:"How the picked element should be. Resolving checks it."`
	Regions []drawnRegion      `json:"regions,omitzero" jsonschema:"Up to 8 parts of the capture, each with what was drawn on it."`
}

var regionLabel = regexp.MustCompile(`^[\pL\pN][\pL\pN _-]*$`)

func (in *noteRequest) check() error {
	if in.Session == "" {
		return fault.New(fault.Invalid, "a note needs the session that it is made in")
	} else if len(in.Regions) > annotation.MostRegions {
		return fault.New(fault.Invalid, "a note holds at most %d regions", annotation.MostRegions)
	}
	for i := range in.Regions {
		region := &in.Regions[i]
		region.Label = cmp.Or(region.Label, string(rune('A'+i)))
		if len([]rune(region.Label)) > 24 || !regionLabel.MatchString(region.Label) || slices.ContainsFunc(in.Regions[:i], func(r drawnRegion) bool { return r.Label == region.Label }) {
			return fault.New(fault.Invalid, "each region needs a label of its own, of up to 24 letters and digits")
		} else if err := cmp.Or(picture.CheckMarks(region.Marks), in.regionRequest(i).Check()); err != nil {
			return err
		}
	}
	in.Brief = false
	if len(in.Regions) > 0 && in.Point == nil && in.Points == nil && in.Region == nil && in.TextRange == nil && in.Target == "" {
		in.Region = &in.Regions[0].Region
	}
	return in.Check()
}

func (in *noteRequest) regionRequest(i int) pick.Request {
	return pick.Request{CaptureID: in.CaptureID, Region: &in.Regions[i].Region, Space: in.Space}
}

func (s *Service) annotate(ctx context.Context, call Call, in noteRequest) (*annotation.Annotation, error) {
	a, pictures := &annotation.Annotation{ID: annotation.NewID()}, annotation.Pictures{}
	if err := cmp.Or(in.apply(a), in.check()); err != nil {
		return nil, err
	}
	call.ID = in.Session
	if err := s.inSession(ctx, call, func(ctx context.Context, p page) error { return p.fillNote(ctx, a, pictures, in) }); err != nil {
		return nil, err
	}
	return a, s.notes.Add(ctx, a, pictures)
}

// pickForNote never loses a note to a page that has moved on: the frozen picture stands in.
func (p page) pickForNote(ctx context.Context, request pick.Request) (*pick.Pick, error) {
	found, err := p.Picker.Pick(ctx, p.Driver.Tab(), request)
	moved := slices.ContainsFunc([]fault.Code{fault.StaleCapture, fault.Crashed, fault.Conflict}, func(code fault.Code) bool { return fault.Is(err, code) })
	if moved && request.Target == "" {
		return p.Picker.Frozen(request, err)
	}
	return found, err
}

func (p page) fillNote(ctx context.Context, a *annotation.Annotation, pictures annotation.Pictures, in noteRequest) error {
	found, err := p.pickForNote(ctx, in.Request)
	if err != nil {
		return err
	}
	a.Pick, a.Session = *found, p.ID
	a.CropURL, pictures["crop"] = annotation.PictureURL(a.ID, "crop"), picture.PNG(found.Crop).Data
	for i, drawn := range in.Regions {
		part, err := p.pickForNote(ctx, in.regionRequest(i))
		if err != nil {
			return err
		}
		picture.Bake(part.Crop, picture.View{Origin: browser.Point{X: part.Mapping.Crop.X, Y: part.Mapping.Crop.Y}, Scale: part.Mapping.Scale}, drawn.Marks)
		name := "region-" + string(rune('1'+i))
		pictures[name] = picture.PNG(part.Crop).Data
		if in.Region != nil && *in.Region == drawn.Region {
			pictures["crop"] = pictures[name]
		}
		a.Regions = append(a.Regions, annotation.Region{Label: drawn.Label, Region: part.Box, Marks: drawn.Marks, CropURL: annotation.PictureURL(a.ID, name),
			Elements: part.Elements, ImageOnly: part.ImageOnly, Reason: part.Reason, Truncated: part.Truncated, Mapping: part.Mapping})
	}
	if err := p.keepPage(ctx, a, pictures, in.Wanted); err != nil {
		return err
	}
	address := p.URL()
	if capture, err := p.Picker.Find(in.CaptureID); err == nil {
		address = capture.URL
	}
	site := p.Project(ctx, address)
	a.PageID, a.ProjectRoot = annotation.PageID(site, address), site.Root.Dir
	a.Revisit = annotation.Revisit{
		Address: address, FilePath: p.FileAt(address), Server: site.Server, Certain: site.Certain || provesProject(a),
		Device: p.Options.Device, ColorScheme: p.Options.ColorScheme, Locale: p.Options.Locale,
	}
	return nil
}

// provesProject reports a note with an element that is surely written in its project.
func provesProject(a *annotation.Annotation) bool {
	return slices.ContainsFunc(a.Elements, func(e pick.Element) bool { return e.Source != nil && e.Source.Proves })
}
