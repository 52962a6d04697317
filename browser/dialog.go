package browser

import (
	"time"

	"github.com/chromedp/cdproto/page"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/console"
	"sightline/internal/chromium/devtools"
)

// Dialog is an alert, confirm, prompt or leave-page prompt.
type Dialog struct {
	Type     string `json:"type"`
	Message  string `json:"message"`
	Default  string `json:"default_text,omitzero"`
	Accepted bool   `json:"accepted"`
}

// DialogPolicy says how dialogs are answered. The zero value dismisses them at once.
// In a borrowed tab, a dialog that is not accepted is left to the person.
type DialogPolicy struct {
	Accept bool
	// AcceptLeaving accepts only leave-page prompts.
	AcceptLeaving bool
	// PromptText answers an accepted prompt. When nil, its default text does.
	PromptText *string
	// Ask leaves a dialog open while a Viewer watches its tab, until AnswerDialog.
	Ask bool
}

// SetDialogPolicy applies to every tab from now on.
func (c *Context) SetDialogPolicy(policy DialogPolicy) {
	c.state.Lock()
	defer c.state.Unlock()
	c.dialogs = policy
}

func (t *Tab) listenToDialogs(s *devtools.Session) {
	devtools.On(
		s,
		t.state,
		page.JavascriptDialogOpening,
		func(e *page.EventJavascriptDialogOpening) { t.onDialog(s, e) },
	)
}

func (t *Tab) onDialog(s *devtools.Session, e *page.EventJavascriptDialogOpening) {
	t.dialog = &Dialog{
		Type:    string(e.Type),
		Message: scrub.Clip(e.Message, console.MaxTextLength),
		Default: scrub.Clip(e.DefaultPrompt, console.MaxTextLength),
	}
	policy := t.context.dialogs
	if !policy.Accept && !t.context.owner.answersDialogs() {
		s.Abort(errDialogWaits) // the page answers nothing until the person has
		return
	}
	isForPerson := policy.Ask || t.byPerson()
	if isForPerson && t.isAttended() {
		return
	}

	text := e.DefaultPrompt
	if policy.PromptText != nil {
		text = *policy.PromptText
	}
	mayLeave := policy.AcceptLeaving && t.dialog.isLeavePrompt()
	t.answerDialog(policy.Accept || mayLeave, text)
}

func (d *Dialog) isLeavePrompt() bool { return d.Type == "beforeunload" }

// answerDialog is called with the lock held.
func (t *Tab) answerDialog(accept bool, text string) {
	if t.dialog == nil {
		return
	}
	answered := *t.dialog
	answered.Accepted = accept
	t.dialog = nil
	if answered.isLeavePrompt() && !accept {
		t.abandonNavigation()
		t.load.requested = time.Time{}
	}
	t.context.notify(Notice{Kind: DialogAnswered, Tab: t, Dialog: answered})

	// A second try could answer the next dialog, so there is none. One that stays open shows as a page that is stuck.
	params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}
	devtools.Send(t.session, page.HandleJavaScriptDialog, params)
}

// Dialog returns the dialog that waits for a person, or nil.
func (t *Tab) Dialog() *Dialog { return view(t.state, func() *Dialog { return t.dialog }) }

// AnswerDialog closes the open dialog, if there is one.
func (t *Tab) AnswerDialog(accept bool, text string) {
	t.state.Lock()
	defer t.state.Unlock()
	t.answerDialog(accept, text)
}
