package proof

import (
	"cmp"
	"context"
	"image"
	"slices"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/inpage"
	"sightline/internal/page/compare"
	"sightline/internal/session"
	"sightline/pick"
	"sightline/snapshot"
)

const (
	// A comparison gives no more changes than this.
	maxChanges = 20
	// Each of so many elements of a note is compared with its rules. The rest are compared by their descriptions.
	maxSubjects = 4
)

// observation is how a page shows a note's subject now.
type observation struct {
	// sightings has one for each of the note's anchors. found are those that are there, and now describes them.
	sightings, found pick.Sightings
	now              []pick.Element

	// isCompared is false if the note has no rendering, so that changes holds only what the descriptions show.
	isCompared bool
	changes    []compare.Change
	// unread says what of the page the comparison could not read.
	unread incomplete.List
	// unseen names the edits that do not show, and latent those that would on the subject in another state.
	unseen, latent string
	unmet          []string
	after          *image.NRGBA

	// isSignedIn is true if the server was shown to accept the login.
	isSignedIn bool
}

// lacksParts reports that something besides the subject is gone from the page.
func (o observation) lacksParts() bool {
	return slices.ContainsFunc(o.changes, func(c compare.Change) bool { return c.Kind == "removed" && !c.OnSubject })
}

// look leaves the page as it is.
func (t *trial) look(ctx context.Context, turn *session.Turn) (observation, error) {
	sightings, err := turn.Picker.Search(ctx, turn.Tab(), &t.Note.Pick)
	if err != nil {
		return observation{}, err
	}
	seen := observation{sightings: sightings, found: sightings.Found(), isCompared: t.before != nil}
	for _, sighting := range seen.found {
		now, err := turn.Picker.Describe(ctx, sighting.Element)
		if err != nil {
			return observation{}, err
		}
		seen.now = append(seen.now, now)
	}

	changes, err := t.findChanges(ctx, turn, &seen)
	if err != nil {
		return observation{}, err
	}
	seen.changes = changes
	if !t.Note.IsThere(sightings) {
		return seen, nil
	}

	if wanted := t.Note.Wanted; !wanted.IsEmpty() && len(seen.found) > 0 {
		seen.unmet, err = turn.Driver.Finder().Unmet(ctx, seen.found[0].Element, wanted.CSS, wanted.Text)
		if err != nil {
			return observation{}, err
		}
	}
	seen.after, err = turn.Picker.PictureAgain(ctx, turn.Tab(), &t.Note.Pick, seen.found, seen.now)
	return seen, err
}

// findChanges lists what differs from the note's page, and marks what touches the note's subject.
func (t *trial) findChanges(ctx context.Context, turn *session.Turn, seen *observation) ([]compare.Change, error) {
	changes, err := t.comparePage(ctx, turn, seen)
	if err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(c compare.Change) bool {
		return isRounding(c, t.Note.Revisit) || differsOnlyBySecret(c.From, c.To)
	})

	page, err := situationOf(ctx, turn.Tab())
	if err != nil {
		return nil, err
	}
	subjectPlace := place{box: t.Note.BoxNow(seen.found, seen.now), scroll: page.Scroll}
	if t.Note.IsArea() {
		markInArea(changes, subjectPlace)
		return changes, nil
	}
	if len(seen.found) == 0 {
		return changes, markHiding(ctx, turn.Tab(), changes, t.Note.Elements[0])
	}

	unmarkSameTexts(changes, *seen)
	if t.Note.Kind == pick.KindElement {
		unmarkOverridden(changes, seen.found[0].Was, seen.now[0], subjectPlace)
	}
	for i, sighting := range seen.found {
		was, now := sighting.Was, seen.now[i]
		changes = append(changes, untoldChanges(was, now, changes, seen.isCompared)...)
		if hasMovedInParent(was, now) {
			if err := markLayout(ctx, sighting.Element.Document, changes, now, page.Scroll); err != nil {
				return nil, err
			}
		}
	}
	return changes, nil
}

// comparePage also adds to what the observation has not read.
func (t *trial) comparePage(ctx context.Context, turn *session.Turn, seen *observation) ([]compare.Change, error) {
	if t.before == nil {
		return nil, nil
	}
	hide := turn.Observer().Hider()
	if t.private.secrets != nil {
		hide = t.private.secrets.Hide // as in the note's own rendering
	}
	after, err := compare.Record(ctx, turn.Observer(), turn.Tab(), hide)
	if err != nil {
		return nil, err
	}
	changesWith := func(options compare.Options) ([]compare.Change, error) {
		options.Stateless = true
		options.Latent = t.Note.IsArea() || len(seen.found) > 0
		result, err := compare.Renderings(ctx, turn.Driver.Finder(), t.before, after, options)
		seen.unread.Merge(result.Incomplete)
		seen.unseen = result.Unseen
		seen.latent = cmp.Or(seen.latent, result.Latent)
		return result.Changes, err
	}
	if t.Note.IsArea() || len(seen.found) == 0 {
		return changesWith(compare.Options{})
	}

	var all []compare.Change
	for _, sighting := range seen.found[:min(len(seen.found), maxSubjects)] {
		onPage, err := changesWith(compare.Options{Subject: &sighting.Element})
		if err != nil {
			return nil, err
		}
		all = merge(all, onPage)
		if len(onPage) < maxChanges {
			continue
		}

		// The subject's own may be among the smaller changes that were left out.
		onSubject, err := changesWith(compare.Options{Only: &sighting.Element})
		if err != nil {
			return nil, err
		}
		all = merge(all, onSubject)
	}
	return all, nil
}

// styledQuery asks whether a rule applies to an element, or to one of so many around it.
type styledQuery struct {
	Element string `json:"element"`
	Rule    string `json:"rule"`
	Levels  int    `json:"levels"`
}

var jsIsStyledBy = inpage.Func1[styledQuery, bool]("situation.isStyledBy")

// markLayout marks the changes to the boxes that lay an element out, since "centre this" is mended there.
func markLayout(
	ctx context.Context,
	d *browser.Document,
	changes []compare.Change,
	moved pick.Element,
	scroll browser.Point,
) error {
	const levels = 2
	at := place{box: moved.Box, scroll: scroll}
	for i, change := range changes {
		// A change's selector may also match elements that did not change, so one that did must lie around it.
		if change.OnSubject || !laysOut.MatchString(change.Property) || !slices.ContainsFunc(change.Boxes, at.liesIn) {
			continue
		}
		query := styledQuery{Element: moved.Selector, Rule: change.Selector, Levels: levels}
		isNear, err := jsIsStyledBy(ctx, d, query)
		if err != nil {
			return err
		}
		changes[i].OnSubject = isNear
	}
	return nil
}

// markHiding marks the edited rules that hide an element which is still in the page.
func markHiding(ctx context.Context, tab *browser.Tab, changes []compare.Change, hidden pick.Element) error {
	const levels = 100
	for i, change := range changes {
		hides := change.Property == "display" && change.To == "none" ||
			change.Property == "visibility" && change.To == "hidden"
		if !hides || !change.Edited {
			continue
		}
		query := styledQuery{Element: hidden.Selector, Rule: change.Selector, Levels: levels}
		applies, err := snapshot.OnTop(ctx, tab, func(top *browser.Document) (bool, error) {
			return jsIsStyledBy(ctx, top, query)
		})
		if err != nil {
			return err
		}
		changes[i].OnSubject = applies
	}
	return nil
}
