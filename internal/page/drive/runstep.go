package drive

import (
	"context"
	"time"

	"sightline/browser"
)

// runStep runs one valid step within its time, once the page is ready for it, and adds it to the journal.
func (b *batch) runStep(ctx context.Context, step Step) (StepResult, error) {
	ctx, cancel := context.WithTimeout(ctx, StepTimeout+step.Patience())
	defer cancel()
	kind := step.Kind()
	b.unread = nil
	if err := b.prepareFor(ctx, kind); err != nil {
		return StepResult{}, err
	}

	// An earlier step's answer stays in force while the steps after it only look, since its dialog may come late.
	keepsAnswer := step.Dialog == "" && b.unsettled && (kind.Observes || kind.Waits)
	if !keepsAnswer {
		b.Context.SetDialogPolicy(b.dialogPolicy(step))
	}
	if kind.acts() {
		b.acted = time.Now()
	}
	if kind.acts() && !kind.Loads {
		b.noteInput()
		b.watchTypedField(ctx)
	}

	address := b.Tab().Location().URL
	loaded := b.Tab().Loaded()
	result, err := step.Action.(pageAction).Run(ctx, b)
	result.at = address
	result.loaded = loaded
	b.unsettled = b.unsettled || !kind.onlyLooks()
	b.endWatches(ctx)
	if err != nil {
		return result, err
	}

	result.succeed(kind.Name)
	b.note(step, result)
	return result, nil
}

// prepareFor waits for as much of what the earlier steps have set off as a step of this kind needs.
func (b *batch) prepareFor(ctx context.Context, kind Kind) error {
	if kind.Loads {
		if err := b.finishBeforeLeaving(ctx); err != nil {
			return err
		}
		b.forgetInput()
		return nil
	}
	if !b.unsettled {
		return nil
	}
	if kind.Observes {
		b.settle(ctx)
	}
	return b.arrive(ctx, b.since)
}

func (d *Driver) dialogPolicy(step Step) browser.DialogPolicy {
	// Whoever asks for a navigation means to leave.
	acceptLeaving := step.Kind().Loads && step.Dialog == ""
	if d.ByPerson && step.Dialog == "" {
		return browser.DialogPolicy{Ask: true, AcceptLeaving: acceptLeaving}
	}
	return browser.DialogPolicy{
		Accept:        step.Dialog == "accept",
		PromptText:    step.PromptText,
		AcceptLeaving: acceptLeaving,
	}
}
