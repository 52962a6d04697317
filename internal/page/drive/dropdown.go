package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// slowSearchTime is how long a server may take to send the options, or to answer a search for one.
const slowSearchTime = 5 * time.Second

// dropdown works one that a page draws itself, as a person does: open it, find the option, click it, and see that it
// took. The page keeps what it has learned of the dropdown from one call to the next.
type dropdown struct {
	*batch
	control, box snapshot.Element
	exact        bool

	// touched is true once the page has had input, after which the step must not begin again.
	touched bool
	// search is what has been typed to narrow the list.
	search string
	// hasWaited is true once the page has had its time to bring the option that is wanted now.
	hasWaited bool
}

type wantedOption struct {
	Wanted string `json:"wanted"`
	Exact  bool   `json:"exact"`
}

type dropdownState struct {
	Open bool `json:"open"`
	// Inline marks a list that is always open.
	Inline bool `json:"inline"`
	// Search is the ref of the field that narrows the list, if there is one.
	Search       int      `json:"search"`
	Shown        []string `json:"shown"`
	ShowsWanted  bool     `json:"showsWanted"`
	InDialog     bool     `json:"inDialog"`
	HasFocus     bool     `json:"hasFocus"`
	ListHasFocus bool     `json:"listHasFocus"`
}

type foundOption struct {
	Option  *snapshot.Element `json:"option"`
	Label   string            `json:"label"`
	Partial bool              `json:"partial"`
	// Chosen is true for one that is chosen already, and that another click might take off.
	Chosen  bool     `json:"chosen"`
	Refusal *refusal `json:"refusal"`
	// Unfinished counts the options that were seen, if there was no time to see all.
	Unfinished int `json:"unfinished"`
}

type optionClick struct {
	Ref    int    `json:"ref"`
	Search string `json:"search"`
}

type judgement struct {
	Result string   `json:"result"`
	Shown  []string `json:"shown"`
}

// The results of a click on an option.
const (
	choiceShown    = "shown"
	choiceChanged  = "changed"  // the box or its backing field holds something new, which is not the label
	choiceOther    = "other"    // the box shows another option
	choiceUnbacked = "unbacked" // the native select behind the box does not have it
	choiceGone     = "gone"     // the dropdown left the page
)

var (
	jsLookAtDropdown = snapshot.Func1[wantedOption, dropdownState]("choosing.look")
	jsPrepareToOpen  = snapshot.Func[int]("choosing.prepareToOpen")
	jsFindDrawn      = snapshot.Func1[wantedOption, foundOption]("choosing.findDrawn")
	jsFindAnywhere   = snapshot.Func1[wantedOption, foundOption]("choosing.findAnywhere")
	jsPrepareToClick = snapshot.Func1[optionClick, verdict]("choosing.prepareToClick")
	jsJudgeChoice    = snapshot.Func1[optionClick, judgement]("choosing.judge")
	jsRegainFocus    = snapshot.Func1[onElement, verdict]("choosing.regainFocus")
	jsBlur           = snapshot.Func[verdict]("choosing.blur")
)

func (d *dropdown) state(ctx context.Context, wanted string) (dropdownState, error) {
	return ask(ctx, d.batch, d.control, jsLookAtDropdown, wantedOption{Wanted: wanted})
}

// chooseAll adds to what a dropdown of several values has.
func (d *dropdown) chooseAll(ctx context.Context, values []string) (remark string, err error) {
	if len(values) == 0 {
		return "", invalid("%s needs at least one value; click its own button to clear it", d.control)
	}
	defer func() {
		if d.touched {
			err = final(err)
		}
	}()

	var chosen []foundOption
	var last judgement
	for i, wanted := range values {
		found, outcome, err := d.choose(ctx, wanted)
		if err != nil {
			return "", cmp.Or(err, d.close(ctx))
		}
		chosen = append(chosen, found)
		last = outcome

		if outcome.Result == choiceGone && i < len(values)-1 {
			return "", fault.New(fault.NotActionable, "%s left the page after %s", d.control, quoteLabel(found.Label))
		}
	}

	if !d.touched {
		return ": unchanged", nil
	}
	if last.Result == choiceGone {
		return d.describe(chosen, last)
	}

	if err := d.close(ctx); err != nil {
		return "", err
	}
	remark, err = d.describe(chosen, last)
	if err != nil {
		return "", err
	}

	// Some pages save a choice only when its list shuts.
	now, _, err := askAfter(ctx, d.batch, d.control, jsLookAtDropdown, wantedOption{})
	if now.Open {
		remark += "; its list is still open"
	}
	return remark, err
}

func (d *dropdown) describe(chosen []foundOption, last judgement) (string, error) {
	var labels []string
	for _, found := range chosen {
		labels = append(labels, quoteLabel(found.Label))
	}
	remark := " = " + strings.Join(labels, ", ")
	if slices.ContainsFunc(chosen, func(found foundOption) bool { return found.Partial }) {
		remark += " (a partial match)"
	}

	newest := chosen[len(chosen)-1].Label
	showsOnlyNewest := slices.Equal(last.Shown, []string{newest})
	switch {
	case showsOnlyNewest && chosen[0].Label != newest:
		return "", fault.New(
			fault.NotActionable,
			"%s takes only one value, and now shows %s",
			d.control,
			quoteLabel(newest),
		)
	case last.Result == choiceGone:
		return remark + ": it then left the page, so the choice could not be read back", nil
	case len(last.Shown) > 0 && (last.Result == choiceChanged || len(last.Shown) > len(chosen)):
		return remark + ": it shows " + quoteShown(last.Shown), nil
	}
	return remark, nil
}

func quoteShown(texts []string) string {
	return scrub.Quote(scrub.Untrusted(strings.Join(texts, ", "), 200))
}

func (d *dropdown) choose(ctx context.Context, wanted string) (foundOption, judgement, error) {
	now, err := d.state(ctx, wanted)
	if err != nil {
		return foundOption{}, judgement{}, err
	}
	if now.ShowsWanted && !now.Open {
		return foundOption{Label: wanted}, judgement{Result: choiceShown, Shown: now.Shown}, nil
	}

	if !now.Open && !now.Inline {
		if err := d.open(ctx); err != nil {
			return foundOption{}, judgement{}, err
		}
	}
	found, err := d.find(ctx, wanted)
	if err != nil {
		return found, judgement{}, err
	}
	if found.Chosen {
		return found, judgement{Result: choiceShown, Shown: now.Shown}, nil
	}

	outcome, err := d.click(ctx, found)
	return found, outcome, err
}

func (d *dropdown) open(ctx context.Context) error {
	if _, err := d.aim(ctx, d.box, intent{enabled: true}); err != nil {
		return err
	}
	opener, err := jsPrepareToOpen(ctx, d.Observer, d.control.Document)
	if err != nil {
		return err
	}
	if err := d.clickOn(ctx, withRef(d.control, opener)); err != nil {
		return err
	}
	d.touched = true
	d.settleAfterFrame(ctx)

	// Some open only by the keyboard. One with a search field may open when that has text.
	now, err := d.state(ctx, "")
	if err != nil || now.Open || !now.HasFocus {
		return err
	}
	if err := d.Tab().Press(ctx, key("ArrowDown")); err != nil {
		return err
	}
	d.settleAfterFrame(ctx)
	return nil
}

// settleAfterFrame waits for what input has set off, which for a list often comes only with the next frame.
func (d *dropdown) settleAfterFrame(ctx context.Context) {
	d.paint = true
	d.settle(ctx)
}

// find tries the cheap ways first: what is drawn, what a search brings, and then every screen of the list.
func (d *dropdown) find(ctx context.Context, wanted string) (foundOption, error) {
	d.hasWaited = false
	request := wantedOption{Wanted: wanted, Exact: d.exact}
	found, err := ask(ctx, d.batch, d.control, jsFindDrawn, request)
	if err != nil || found.Option != nil {
		return found, err
	}

	now, err := d.state(ctx, wanted)
	if err != nil {
		return found, err
	}
	if now.Search != 0 {
		found, err := d.findBySearch(ctx, withRef(d.control, now.Search), request)
		if err != nil || found.Option != nil {
			return found, err
		}
	}

	found, err = d.findPatiently(ctx, request)
	if err != nil || found.Option != nil {
		return found, err
	}
	now, err = d.state(ctx, wanted)
	switch {
	case err != nil:
		return found, err
	case now.Search == 0 && !now.Open && !now.Inline:
		const advice = "%s was clicked, and no list of options came; take a snapshot to see what it did"
		return found, fault.New(fault.NotActionable, advice, d.control)
	case found.Refusal != nil:
		return found, found.Refusal.of(d.control)
	}
	const advice = "%s is too long to go through: %s is not among its first %d options; scroll it, then click the option"
	return found, fault.New(fault.Timeout, advice, d.control, scrub.Quote(wanted), found.Unfinished)
}

// findPatiently goes through the list, and once more if the page was still at work, as on fetching the options.
func (d *dropdown) findPatiently(ctx context.Context, request wantedOption) (foundOption, error) {
	found, err := ask(ctx, d.batch, d.control, jsFindAnywhere, request)
	isMissing := found.Refusal != nil && found.Refusal.Reason == "missing"
	if err != nil || !isMissing || d.hasWaited {
		return found, err
	}
	if len(d.pending) == 0 && !d.stillWorking(ctx, time.Now().Add(slowSearchTime)) {
		return found, nil
	}

	d.hasWaited = true
	patient := d.afterInput()
	patient.Limit = slowSearchTime
	d.pending, err = d.wait(ctx, patient)
	if err != nil {
		return found, err
	}
	return ask(ctx, d.batch, d.control, jsFindAnywhere, request)
}

// findBySearch puts the field's text back if it finds nothing, since the words may be a value, which no search knows.
func (d *dropdown) findBySearch(
	ctx context.Context,
	field snapshot.Element,
	request wantedOption,
) (foundOption, error) {
	before, _, err := d.readBack(ctx, field)
	if err != nil {
		return foundOption{}, err
	}
	if err := d.typeSearch(ctx, field, request.Wanted); err != nil {
		return foundOption{}, err
	}

	found, err := d.findPatiently(ctx, request)
	if err != nil || found.Option != nil {
		return found, err
	}

	if err := d.typeSearch(ctx, field, before.Value); err != nil {
		return found, err
	}
	if found.Refusal != nil && found.Refusal.Reason != "missing" {
		return found, found.Refusal.of(d.control)
	}
	return found, nil
}

func (d *dropdown) typeSearch(ctx context.Context, e snapshot.Element, text string) error {
	now, _, err := d.readBack(ctx, e)
	if err != nil {
		return err
	}
	d.touched = true
	d.search = text
	if err := d.enter(ctx, e, now, text, false); err != nil {
		return err
	}
	d.settleAfterFrame(ctx)
	return nil
}

func (d *dropdown) click(ctx context.Context, found foundOption) (judgement, error) {
	row := d.Observer.Adopt(d.control.Document, *found.Option)
	request := optionClick{Ref: row.Ref, Search: d.search}
	standing, err := ask(ctx, d.batch, d.control, jsPrepareToClick, request)
	if err != nil {
		return judgement{}, err
	}
	if err := d.obstacleOf(ctx, row.Document, row, standing); err != nil {
		return judgement{}, err
	}

	// Some lists choose at the press, and are drawn again before the release. What the box shows will tell.
	err = d.clickWhenStill(ctx, row)
	if _, wasPressed := errors.AsType[lostClick](err); err != nil && !wasPressed {
		return judgement{}, err
	}
	d.touched = true
	// A page may show a choice at once, and take it back when a server refuses it.
	d.settleAfterFrame(ctx)

	outcome, read, err := askAfter(ctx, d.batch, d.control, jsJudgeChoice, request)
	if !read {
		return judgement{Result: choiceGone}, err
	}
	d.search = ""
	return outcome, d.faultOf(outcome, row)
}

// clickWhenStill waits for a list that is still sliding open.
func (d *dropdown) clickWhenStill(ctx context.Context, row snapshot.Element) error {
	target := Locate(fmt.Sprintf("e%d", row.Ref), "").target()
	return d.onTarget(ctx, target, func(e snapshot.Element) error { return d.clickOn(ctx, e) })
}

func (d *dropdown) faultOf(outcome judgement, row snapshot.Element) error {
	switch outcome.Result {
	case choiceShown, choiceChanged, choiceGone:
		return nil
	case choiceOther:
		shown := quoteShown(outcome.Shown)
		return fault.New(fault.NotActionable, "%s was clicked, but %s shows %s", row.Label(), d.control, shown)
	case choiceUnbacked:
		const text = "%s was clicked, but the form field behind %s did not take it"
		return fault.New(fault.NotActionable, text, row.Label(), d.control)
	}
	return fault.New(fault.NotActionable, "%s was clicked, but %s does not show it as chosen", row.Label(), d.control)
}

// close shuts a list that has stayed open, since that would cover what the next step wants.
func (d *dropdown) close(ctx context.Context) error {
	if !d.touched {
		return nil
	}
	now, read, err := askAfter(ctx, d.batch, d.control, jsLookAtDropdown, wantedOption{})
	if !read || !now.Open {
		return err
	}

	if _, read, err := askAfter(ctx, d.batch, d.control, jsRegainFocus, onElement{Ref: d.control.Ref}); !read {
		return err
	}

	// Escape may also close a dialog around the dropdown, unless the list has taken the keys for itself.
	if now.InDialog && !now.ListHasFocus {
		_, err = jsBlur(ctx, d.Observer, d.control.Document)
	} else {
		err = d.Tab().Press(ctx, key("Escape"))
	}
	d.settleAfterFrame(ctx)
	return err
}
