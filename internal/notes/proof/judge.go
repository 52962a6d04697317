package proof

import (
	"cmp"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/compare"
	"sightline/internal/page/source"
	"sightline/pick"
	"sightline/snapshot"
)

const unseenEdits = "these were edited, but do not show in the note's state: "

// judge gives the verdict on a page, given any reason to think that it is not in the note's state.
func (t *trial) judge(seen observation, given doubt) Result {
	v := verdict{note: t.Note, seen: seen, doubt: given, edit: t.files.editSince(t.Note.Revisit.Written)}
	if len(seen.now) > 0 {
		v.edit.reworded = t.files.isReworded(t.Note.Revisit.Worded, seen.found[0].Was.Text, seen.now[0].Text)
	}
	result := v.result()

	if result.Outcome.State == annotation.Unchanged && looksDifferent(t.Note, t.Crop, result.After) {
		const reason = "its text and styles are the same, but its picture differs; compare the two pictures"
		result.Outcome = annotation.Unchecked(t.Note, reason)
	}
	return result
}

// verdict holds the evidence on one page.
type verdict struct {
	note  *annotation.Annotation
	seen  observation
	doubt doubt
	edit  sourceEdit
}

func (v verdict) result() Result {
	signs := countStateSigns(v.seen.changes)
	v.doubt = v.standingDoubt(signs)

	var result Result
	if v.note.IsThere(v.seen.sightings) {
		result = v.onPresent()
		result.isPresent = true
	} else {
		result = v.onAbsent()
	}
	result.stateSigns = signs
	result.isDoubtful = v.isDoubtful()
	return result
}

// countStateSigns counts the changes, away from the subject, that another tab or a closed dialog would cause.
// A text alone is none, since many pages have a clock.
func countStateSigns(changes []compare.Change) int {
	signs := 0
	for _, change := range changes {
		if !change.OnSubject && !change.Edited && change.Kind != "text" {
			signs++
		}
	}
	return signs
}

// standingDoubt drops a slight doubt if the rest of the page is as it was, and adds one if a login may have lapsed.
func (v verdict) standingDoubt(signs int) doubt {
	standing := v.doubt
	if v.seen.lacksParts() && v.note.Revisit.HadPrivate && !v.seen.isSignedIn {
		standing = standing.or(slight("other parts of the page are missing, as if its login had lapsed"))
	}

	isAsItWas := signs == 0 && v.seen.isCompared
	if isAsItWas && !standing.isStrong {
		return doubt{}
	}
	return standing
}

func (v verdict) isDoubtful() bool { return v.doubt.reason != "" }

// onAbsent takes an element for removed only if an edit accounts for that.
func (v verdict) onAbsent() Result {
	missing := v.firstMissing()
	changes := v.seen.changes
	isHidden := slices.ContainsFunc(changes, func(c compare.Change) bool { return c.OnSubject && c.Edited })
	isDeleted := v.edit.deleted && missing.Answer == snapshot.Gone && !v.mayBeUnreached(missing.Was)

	switch {
	case v.note.IsArea():
	case isHidden:
		return v.withoutPicture(changes, "the element is not on the page: an edited rule hides it")
	case isDeleted:
		return v.withoutPicture(
			withRemoval(changes, missing.Was),
			"the element is not on the page: its tag was deleted",
		)
	}

	reason := pick.ErrNotThere.Error()
	if missing.Answer == snapshot.Unsure {
		reason = "the element cannot be told for sure on the page as it loads now: " + missing.Reason
	}
	if v.isDoubtful() {
		reason += "; " + v.doubt.reason
	}
	return NotChecked(v.note, reason)
}

// mayBeUnreached reports a page that may lack an element only since it lacks the dialog or the panel around it.
func (v verdict) mayBeUnreached(gone pick.Element) bool {
	lacksOthers := slices.ContainsFunc(v.seen.changes, func(c compare.Change) bool {
		tag, _, _ := strings.Cut(strings.ReplaceAll(c.Selector, "#", "."), ".")
		return c.Kind == "removed" && tag != gone.Tag
	})
	return v.doubt.isStrong || v.isDoubtful() && lacksOthers
}

func (v verdict) firstMissing() pick.Sighting {
	i := slices.IndexFunc(v.seen.sightings, func(s pick.Sighting) bool { return s.Answer != snapshot.Found })
	return v.seen.sightings[i]
}

// withRemoval marks the change that tells of an element's removal, or adds one.
func withRemoval(changes []compare.Change, gone pick.Element) []compare.Change {
	changes = slices.Clone(changes)
	for i, change := range changes {
		if change.Kind == "removed" && change.From+change.To == gone.Text {
			changes[i].OnSubject = true
			return changes
		}
	}
	removal := compare.Change{Kind: "removed", Selector: gone.Selector, From: gone.Text, Count: 1, OnSubject: true}
	return append(changes, removal)
}

func (v verdict) withoutPicture(changes []compare.Change, why string) Result {
	var unmet []string
	if v.note.Wanted != nil {
		unmet = []string{"the element is no longer shown"}
	}
	return Result{Outcome: v.outcomeOf(changes, unmet), NoPicture: why}
}

func (v verdict) onPresent() Result {
	hasChanged := false
	for _, change := range v.seen.changes {
		if !change.OnSubject {
			continue
		}
		if v.isDoubtful() && !v.isSurelyAnEdit(change) {
			difference := scrub.Clip(change.String(), 200)
			return NotChecked(v.note, v.doubt.reason+", so a difference may not come of an edit: "+difference)
		}
		hasChanged = true
	}

	if reason := v.whyNotUnchanged(); !hasChanged && reason != "" {
		result := Result{Outcome: annotation.Unchecked(v.note, reason), NoPicture: reason}
		if !v.isDoubtful() {
			result.After = v.seen.after
		}
		return result
	}
	return Result{Outcome: v.outcomeOf(v.seen.changes, v.seen.unmet), After: v.seen.after}
}

// whyNotUnchanged says why finding no change does not show that there is none, or gives "".
func (v verdict) whyNotUnchanged() string {
	switch {
	case !v.seen.isCompared:
		return "the note has no record of its page to compare with"
	case len(v.seen.unread) > 0:
		return v.seen.unread[0]
	case !v.note.IsArea() && len(v.seen.found) < len(v.seen.sightings):
		return "one of the note's elements is not on the page as it loads now"
	case v.note.IsArea() && len(v.seen.changes) >= maxChanges:
		return "the page has too many changes to tell which lie in the region"
	case v.note.IsArea() && v.isDoubtful():
		return v.doubt.reason
	case v.seen.latent != "":
		return unseenEdits + v.seen.latent
	}
	return ""
}

// isSurelyAnEdit reports a change to the subject that no other state of the page would account for.
func (v verdict) isSurelyAnEdit(change compare.Change) bool {
	if change.Edited || v.edit.reworded {
		return true
	}
	if !v.edit.rewritten || len(v.seen.now) == 0 {
		return false
	}

	// With other words it may be another element, such as the next tab's paragraph, unless it is written in the same place.
	now := v.seen.now[0]
	if now.Text == v.seen.found[0].Was.Text {
		return true
	}
	if now.Source == nil || now.Source.Confidence == source.Ancestor {
		return false // all that lies in an ancestor has that one's place
	}
	mark := v.note.Revisit.Written
	return now.Source.Lead().File == mark.File && now.Source.Lead().Line == mark.Line
}

// outcomeOf leaves out what a page in another state shows away from the subject, and says so.
func (v verdict) outcomeOf(changes []compare.Change, unmet []string) *annotation.Outcome {
	missing := slices.Clone(v.seen.unread)
	unseen := v.seen.latent
	if !slices.ContainsFunc(changes, func(c compare.Change) bool { return c.OnSubject }) {
		unseen = cmp.Or(unseen, v.seen.unseen)
	}
	if unseen != "" {
		missing.Add("%s%s", unseenEdits, unseen)
	}

	switch {
	case !v.seen.isCompared:
		missing.Add("the rest of the page was not compared, since the note has no record of it")
	case v.isDoubtful():
		changes = slices.DeleteFunc(
			slices.Clone(changes),
			func(c compare.Change) bool { return !c.OnSubject && !c.Edited },
		)
		missing.Add("the rest of the page was compared only by its edited rules: %s", v.doubt.reason)
	}
	return annotation.Checked(v.note, changes, unmet, missing)
}
