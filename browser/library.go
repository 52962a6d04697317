package browser

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

// LoadLibrary runs a script in the isolated world, where the page cannot see it and its content security policy does not apply.
func (d *Document) LoadLibrary(ctx context.Context, source string) error {
	world := view(d.tab.state, func() string { return d.isolated.unique })
	if world == "" {
		return ErrGone // with no world named, the script would run in the page's own
	}
	reply, err := devtools.Call(
		ctx,
		d.session,
		runtime.Evaluate,
		runtime.EvaluateParams{Expression: source + "\n;0", UniqueContextID: world, Silent: new(true)},
	)
	if err != nil {
		return d.explain(err)
	} else if reply.ExceptionDetails != nil {
		return fmt.Errorf("the script failed: %s", scrub.Line(exceptionText(reply.ExceptionDetails), 200))
	}
	return nil
}
