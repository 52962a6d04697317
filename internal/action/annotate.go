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
	"sightline/internal/page/source/project"
	"sightline/pick"
	"sightline/snapshot"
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
	Wanted    *annotation.Wanted `json:"wanted,omitzero" jsonschema:"How the picked element should be. Resolving checks it."`
	Reference []byte             `json:"reference_base64,omitzero" bulk:"true" jsonschema:"A PNG, JPEG or WebP that shows what is meant, of up to 16 megapixels."`
	Held      bool               `json:"held,omitzero" jsonschema:"Keep it from agents until it is sent."`
	Pasted    bool               `json:"pasted,omitzero" jsonschema:"The session shows only a pasted picture, so the note has no page."`
	Key       string             `json:"key,omitzero" jsonschema:"Any unique text. A second request with the same key gives the first one's note."`
	Regions   []drawnRegion      `json:"regions,omitzero" jsonschema:"Up to 8 parts of the capture, each with what was drawn on it."`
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
		if len([]rune(region.Label)) > 24 || !regionLabel.MatchString(region.Label) ||
			slices.ContainsFunc(in.Regions[:i], func(r drawnRegion) bool { return r.Label == region.Label }) {
			return fault.New(fault.Invalid, "each region needs a label of its own, of up to 24 letters and digits")
		} else if err := cmp.Or(
			picture.CheckMarks(region.Marks),
			in.regionRequest(i).Check(),
		); err != nil {
			return err
		}
	}
	in.Brief = false
	if len(in.Regions) > 0 && in.Point == nil && in.Points == nil && in.Region == nil && in.TextRange == nil &&
		in.Target == "" {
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
	if a.Held = in.Held; in.Key != "" {
		a.ID = annotation.IDOf(in.Key)
	}
	if first, err := s.notes.Get(ctx, a.ID); err == nil {
		return first, nil
	} else if err := addReference(a, pictures, in.Reference); err != nil {
		return nil, err
	}
	call.ID = in.Session
	if err := s.inSession(
		ctx,
		call,
		func(ctx context.Context, p page) error { return p.fillNote(ctx, a, pictures, in) },
	); err != nil {
		return nil, err
	}
	err := s.notes.Add(ctx, a, pictures)
	if err != nil && in.Key != "" {
		if first, missing := s.notes.Get(ctx, a.ID); missing == nil {
			return first, nil
		}
	}
	return a, err
}

func addReference(a *annotation.Annotation, pictures annotation.Pictures, data []byte) error {
	const maxPixels = 16 << 20
	if data == nil {
		return nil
	}
	refusal := fault.New(fault.Invalid, "reference_base64 must be a PNG, JPEG or WebP of up to 16 megapixels")
	if size, err := picture.Dimensions(data); err != nil || size.Width*size.Height > maxPixels {
		return refusal
	}
	img, err := picture.Decode(data)
	if err != nil {
		return refusal
	}
	a.ReferenceURL, pictures["reference"] = annotation.PictureURL(a.ID, "reference"), picture.PNG(img).Data
	return nil
}

// pickForNote never loses a note to a page that has moved on: the frozen picture stands in.
func (p page) pickForNote(ctx context.Context, request pick.Request, pasted bool) (*pick.Pick, error) {
	if pasted {
		return p.Picker.Frozen(request, fault.New(fault.Conflict, "it is a pasted picture"))
	}
	found, err := p.Picker.Pick(ctx, p.Driver.Tab(), request)
	moved := slices.ContainsFunc(
		[]fault.Code{fault.StaleCapture, fault.Crashed, fault.Conflict},
		func(code fault.Code) bool { return fault.Is(err, code) },
	)
	if moved && request.Target == "" {
		return p.Picker.Frozen(request, err)
	}
	return found, err
}

func (p page) fillNote(
	ctx context.Context,
	a *annotation.Annotation,
	pictures annotation.Pictures,
	in noteRequest,
) error {
	found, err := p.pickForNote(ctx, in.Request, in.Pasted)
	if err != nil {
		return err
	}
	a.Pick, a.Session = *found, p.ID
	a.CropURL, pictures["crop"] = annotation.PictureURL(a.ID, "crop"), picture.PNG(found.Crop).Data
	for i, drawn := range in.Regions {
		part, err := p.pickForNote(ctx, in.regionRequest(i), in.Pasted)
		if err != nil {
			return err
		}
		picture.Bake(
			part.Crop,
			picture.View{
				Origin: browser.Point{X: part.Mapping.Crop.X, Y: part.Mapping.Crop.Y},
				Scale:  part.Mapping.Scale,
			},
			drawn.Marks,
		)
		name := "region-" + string(rune('1'+i))
		pictures[name] = picture.PNG(part.Crop).Data
		if in.Region != nil && *in.Region == drawn.Region {
			pictures["crop"] = pictures[name]
		}
		a.Regions = append(a.Regions, annotation.Region{
			Label:     drawn.Label,
			Region:    part.Box,
			Marks:     drawn.Marks,
			CropURL:   annotation.PictureURL(a.ID, name),
			Elements:  part.Elements,
			ImageOnly: part.ImageOnly,
			Reason:    part.Reason,
			Truncated: part.Truncated,
			Mapping:   part.Mapping,
		})
	}
	if in.Pasted {
		a.URL, a.PageID = "pasted picture", annotation.PageID(project.Site{}, "pasted:")
		return nil
	}
	var subject *snapshot.Element
	if e, err := p.Picker.Element(ctx, p.Driver.Tab(), &a.Pick); err == nil {
		subject = &e
	}
	a.Steps, _ = p.Driver.StepsHere(ctx, subject) // without its hovers the note still stands
	if a.Console, err = p.Driver.Logs().PageErrors(ctx); err != nil {
		return err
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
