package snapshot

import (
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
)

var jsTakeSecrets = inpage.Func[[]string]("field.takeSecrets")

// Secrets are the values that the Observer has seen in password, code and card fields,
// with those that others have added. They may be used at any time.
func (o *Observer) Secrets() *scrub.Secrets { return &o.secrets }

// Hider gives a function that replaces all that are known by now. It is for what is stored, and so is in no reply.
func (o *Observer) Hider() func(string) string {
	if o.secrets.Refresh != nil {
		o.secrets.Refresh()
	}
	return o.secrets.Hide
}

// NoteSecret adds a value to them.
func (o *Observer) NoteSecret(value string) { o.learn(value) }

func (o *Observer) learn(secrets ...string) {
	if len(secrets) > 0 {
		o.secrets.Add(secrets...)
	}
}

// CollectSecrets learns what the tab's secret fields hold now. Call it for a reply that no snapshot preceded.
func (o *Observer) CollectSecrets(ctx context.Context, tab *browser.Tab) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	ctx, stop := tab.UntilLeaving(ctx)
	defer stop()
	for _, d := range tab.Documents() {
		// A document that cannot answer now keeps its values for the next call.
		if values, err := jsTakeSecrets(ctx, d); err == nil {
			o.learn(values...)
		}
	}
}
