package action

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"unicode/utf8"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/explain"
	"sightline/internal/page/picture"
	"sightline/internal/page/source/project"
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
	Wanted    *annotation.Wanted `json:"wanted,omitzero" jsonschema:"How the picked element should be. Resolving checks it."`
	Reference []byte             `json:"reference_base64,omitzero" bulk:"true" jsonschema:"A PNG, JPEG or WebP that shows what is meant, of up to 16 megapixels."`
	Held      bool               `json:"held,omitzero" jsonschema:"Keep it from agents until it is sent."`
	Pasted    bool               `json:"pasted,omitzero" jsonschema:"The session shows only a pasted picture, so the note has no page."`
	Key       string             `json:"key,omitzero" jsonschema:"Any unique text. A second request with the same key gives the first one's note."`
	Regions   []drawnRegion      `json:"regions,omitzero" jsonschema:"Up to 8 parts of the capture, each with what was drawn on it."`
}

const (
	maxRegionLabel     = 24
	maxWantedText      = 2000
	maxReferencePixels = 16 << 20
)

var regionLabel = regexp.MustCompile(`^[\pL\pN][\pL\pN _-]*$`)

// fillDefaults letters the regions, and makes the first of them the pick if there is no other.
func (in *noteRequest) fillDefaults() {
	in.Brief = false
	for i := range in.Regions {
		in.Regions[i].Label = cmp.Or(in.Regions[i].Label, string(rune('A'+i)))
	}
	if len(in.Regions) > 0 && in.IsEmpty() {
		in.Region = &in.Regions[0].Region
	}
}

func (in *noteRequest) check() error {
	if in.Session == "" {
		return fault.New(fault.Invalid, "a note needs the session that it is made in")
	}
	if len(in.Regions) > annotation.MostRegions {
		return fault.New(fault.Invalid, "a note holds at most %d regions", annotation.MostRegions)
	}
	if in.Wanted != nil && in.Wanted.Text != nil && len(*in.Wanted.Text) > maxWantedText {
		return fault.New(fault.Invalid, "the wanted text may have up to %d bytes", maxWantedText)
	}

	var labels []string
	for _, region := range in.Regions {
		isValid := utf8.RuneCountInString(region.Label) <= maxRegionLabel && regionLabel.MatchString(region.Label)
		if !isValid || slices.Contains(labels, region.Label) {
			const refusal = "each region needs a label of its own, of up to %d letters and digits"
			return fault.New(fault.Invalid, refusal, maxRegionLabel)
		}
		labels = append(labels, region.Label)

		if err := picture.CheckMarks(region.Marks); err != nil {
			return err
		}
		if err := in.requestFor(region).Check(); err != nil {
			return err
		}
	}
	return in.Check()
}

func (in *noteRequest) requestFor(drawn drawnRegion) pick.Request {
	return pick.Request{CaptureID: in.CaptureID, Region: &drawn.Region, Space: in.Space}
}

// draft is a note that is being made.
type draft struct {
	note     *annotation.Annotation
	pictures annotation.Pictures
}

// addPicture gives the address that the picture will have.
func (d draft) addPicture(name string, img image.Image) string {
	d.pictures[name] = picture.PNG(img).Data
	return annotation.PictureURL(d.note.ID, name)
}

func (d draft) addReference(data []byte) error {
	refusal := fault.New(fault.Invalid, "reference_base64 must be a PNG, JPEG or WebP of up to 16 megapixels")
	size, err := picture.Dimensions(data)
	if err != nil || size.Width*size.Height > maxReferencePixels {
		return refusal
	}
	img, err := picture.Decode(data)
	if err != nil {
		return refusal
	}
	d.note.ReferenceURL = d.addPicture(annotation.ReferenceName, img)
	return nil
}

func (s *Service) annotate(ctx context.Context, call Call, in noteRequest) (*annotation.Annotation, error) {
	note := &annotation.Annotation{ID: annotation.NewID(), Held: in.Held}
	if in.Key != "" {
		note.ID = annotation.IDOf(in.Key)
	}
	in.fillDefaults()
	if err := cmp.Or(in.apply(note), in.check()); err != nil {
		return nil, err
	}
	if first, err := s.notes.Get(ctx, note.ID); err == nil {
		return first, nil
	}

	d := draft{note: note, pictures: annotation.Pictures{}}
	if in.Reference != nil {
		if err := d.addReference(in.Reference); err != nil {
			return nil, err
		}
	}
	call.ID = in.Session
	err := s.inSession(ctx, call, func(ctx context.Context, p page) error { return p.fillNote(ctx, d, in) })
	if err != nil {
		return nil, err
	}

	if err := s.notes.Add(ctx, note, d.pictures); err != nil {
		// Another request with the same key may have been quicker.
		if first, getErr := s.notes.Get(ctx, note.ID); getErr == nil {
			return first, nil
		}
		return nil, err
	}
	return note, nil
}

func (p page) fillNote(ctx context.Context, d draft, in noteRequest) error {
	found, err := p.pickForNote(ctx, in.Request, in.Pasted)
	if err != nil {
		return err
	}
	d.note.Pick = *found
	d.note.Session = p.ID
	d.note.CropURL = d.addPicture(annotation.CropName, found.Crop)

	for _, drawn := range in.Regions {
		if err := p.addRegion(ctx, d, in, drawn); err != nil {
			return err
		}
	}
	if in.Pasted {
		d.note.URL = "pasted picture"
		d.note.PageID = annotation.PageID(project.Site{}, "pasted:")
		return nil
	}

	if err := p.addWanted(ctx, d, in.Wanted); err != nil {
		return err
	}
	d.note.Console, err = p.Driver.Logs().PageErrors(ctx)
	if err != nil {
		return err
	}
	p.fileUnderProject(ctx, d.note, in.CaptureID)
	p.service.prover.Record(ctx, p.Turn, d.note, d.pictures)
	return nil
}

// pickForNote never loses a note to a page that has moved on: the frozen picture stands in.
func (p page) pickForNote(ctx context.Context, request pick.Request, pasted bool) (*pick.Pick, error) {
	if pasted {
		return p.Picker.Frozen(request, fault.New(fault.Conflict, "it is a pasted picture"))
	}

	found, err := p.Picker.Pick(ctx, p.Tab(), request)
	hasMovedOn := fault.Is(err, fault.StaleCapture) || fault.Is(err, fault.Crashed) || fault.Is(err, fault.Conflict)
	if hasMovedOn && request.Target == "" {
		return p.Picker.Frozen(request, err)
	}
	return found, err
}

func (p page) addRegion(ctx context.Context, d draft, in noteRequest, drawn drawnRegion) error {
	part, err := p.pickForNote(ctx, in.requestFor(drawn), in.Pasted)
	if err != nil {
		return err
	}
	corner := browser.Point{X: part.Mapping.Crop.X, Y: part.Mapping.Crop.Y}
	picture.Bake(part.Crop, picture.View{Origin: corner, Scale: part.Mapping.Scale}, drawn.Marks)

	name := fmt.Sprint("region-", len(d.note.Regions)+1)
	d.note.Regions = append(d.note.Regions, annotation.Region{
		Label:     drawn.Label,
		Region:    part.Box,
		Marks:     drawn.Marks,
		CropURL:   d.addPicture(name, part.Crop),
		Elements:  part.Elements,
		ImageOnly: part.ImageOnly,
		Reason:    part.Reason,
		Truncated: part.Truncated,
		Mapping:   part.Mapping,
	})

	isTheNotesPick := in.Region != nil && *in.Region == drawn.Region
	if isTheNotesPick {
		d.pictures[annotation.CropName] = d.pictures[name]
	}
	return nil
}

// addWanted tries what is wanted once more, for its picture and its lines.
// If the element has gone meanwhile, the values are kept without those.
func (p page) addWanted(ctx context.Context, d draft, wanted *annotation.Wanted) error {
	if wanted.IsEmpty() {
		return nil
	}
	d.note.Wanted = &annotation.Wanted{CSS: wanted.CSS, Text: wanted.Text}
	if d.note.ImageOnly {
		return nil
	}
	if d.note.IsArea() {
		return fault.New(fault.Invalid, "wanted goes with an element, and not with a region")
	}

	element := d.note.Elements[0].Live()
	edits, err := p.Driver.Finder().Try(ctx, element, wanted.CSS, wanted.Text)
	if err != nil {
		return err
	}
	d.note.Wanted.Edits = edits
	if img, err := p.Picker.Picture(ctx, element); err == nil { // the values say enough without it
		d.note.WantedURL = d.addPicture(annotation.WantedName, img)
	}
	_, err = explain.Reset(ctx, element.Document, element.Ref)
	return err
}

// fileUnderProject names the note's page: the one in its capture, which the tab may have left since.
func (p page) fileUnderProject(ctx context.Context, note *annotation.Annotation, captureID string) {
	address := p.URL()
	if capture, err := p.Picker.Find(captureID); err == nil {
		address = capture.URL
	}

	site := p.Project(ctx, address)
	isWrittenThere := slices.ContainsFunc(note.Elements, func(e pick.Element) bool {
		return e.Source != nil && e.Source.Proves
	})
	note.PageID = annotation.PageID(site, address)
	note.ProjectRoot = site.Root.Dir
	note.Revisit = annotation.Revisit{
		Address:  address,
		FilePath: p.FileAt(address),
		Server:   site.Server,
		Certain:  site.Certain || isWrittenThere,
		ByPerson: p.client == Workbench,
	}
}
