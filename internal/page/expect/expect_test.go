package expect

import (
	"strings"
	"testing"

	"sightline/browser"
	"sightline/snapshot"
)

var subject = snapshot.Element{Ref: 1, Role: "textbox", Name: "Name"}

// judged checks that a condition was met if want is "", and otherwise that want is among the reasons.
func judged(t *testing.T, unmet, want string) {
	t.Helper()
	if (unmet == "") != (want == "") || !strings.Contains(unmet, want) {
		t.Errorf("got %q, want %q", unmet, want)
	}
}

func of(fields Fields) Condition { return Condition{Fields: fields} }

func TestText(t *testing.T) {
	judged(t, of(Fields{Text: new("Ada 36")}).unmetText("the page", "Ada | 36"), "")
	judged(t, of(Fields{Text: new("saved")}).unmetText("the page", "It is Unsaved."), `the nearest: "Unsaved."`)
	judged(t, of(Fields{Text: new("saved"), Gone: true}).unmetText("the page", "Saved"), "is still shown")
	judged(t, of(Fields{Text: new("Total"), Matches: `\d+ €`}).unmetText("the page", "Total: none"), "is not as")
	judged(t, of(Fields{Matches: `\d`, Gone: true}).unmetText("the page", "none"), "")

	exact := Condition{Fields: Fields{Text: new("saved")}, Exact: true}
	judged(t, exact.unmetText("status", "Not saved"), "status does not show")
}

func TestAnElementThatHasGoneMeetsNothing(t *testing.T) {
	judged(t, of(Fields{Value: []string{""}}).unmetField(subject, nil), "left the page")
	judged(t, of(Fields{Enabled: new(false)}).unmetState(subject, elementState{Gone: true}), "left the page")
}

func TestField(t *testing.T) {
	cities := &Field{Value: "Bern, Rome", OptionValues: []string{"be", "ro"}}
	judged(t, of(Fields{Value: []string{"Bern", "Rome"}}).unmetField(subject, cities), "")
	judged(t, of(Fields{Value: []string{"be", "ro"}}).unmetField(subject, cities), "")
	judged(t, of(Fields{Value: []string{}}).unmetField(subject, &Field{Value: "Ada"}), `holds "Ada"`)
	judged(t, of(Fields{Checked: new(false)}).unmetField(subject, cities), "not something that can be checked")

	unmet := of(Fields{Value: []string{"guess"}}).unmetField(subject, &Field{Value: "sesame", Secret: true})
	if unmet == "" || strings.Contains(unmet, "sesame") {
		t.Errorf("a wrong password gave %q", unmet)
	}
}

func TestAttributes(t *testing.T) {
	now := elementState{Attributes: map[string]string{"hidden": ""}}
	judged(t, of(Fields{Attributes: map[string]*string{"hidden": new(""), "href": nil}}).unmetState(subject, now), "")
	judged(t, of(Fields{Attributes: map[string]*string{"hidden": nil}}).unmetState(subject, now), `has hidden=""`)
	judged(t, of(Fields{Attributes: map[string]*string{"href": new("")}}).unmetState(subject, now), "has no attribute")
}

func TestRequest(t *testing.T) {
	failed := []browser.Request{{Method: "POST", URL: "http://a.test/st%C3%A4dte", Status: 500}}
	judged(t, of(Fields{Request: "/städte", Status: 500}).unmetRequest(failed, false), "")
	judged(t, of(Fields{Request: "/städte"}).unmetRequest(failed, false), "the request was")
	judged(t, of(Fields{Request: "/städte", Gone: true}).unmetRequest(failed, false), "the request was")
	judged(t, of(Fields{Request: "/städte", Method: "get", Gone: true}).unmetRequest(failed, false), "")
	judged(t, of(Fields{Request: "/other", Gone: true}).unmetRequest(failed, true), "no longer holds all")
}

func TestADownloadUnderWayIsNeitherThereNorAbsent(t *testing.T) {
	underWay := []browser.Download{{Name: "report.csv", State: "inProgress"}}
	judged(t, of(Fields{Download: "*.csv"}).unmetDownload(underWay), "not as expected")
	judged(t, of(Fields{Download: "*.csv", Gone: true}).unmetDownload(underWay), "not as expected")
}
