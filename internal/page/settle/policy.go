package settle

import (
	"time"

	"sightline/browser"
	"sightline/snapshot"
)

const (
	// scriptTime is how long timers and animations are waited for. A clock or a spinning logo never ends.
	scriptTime = 700 * time.Millisecond
	// loadScriptTime is as much for those that a load sets off, such as a progress bar that fades out.
	loadScriptTime = 2 * time.Second
	// hotUpdateLead is how long before a call the work may have begun that an edit set off.
	hotUpdateLead = 300 * time.Millisecond
)

// Policy says what a Wait is for. Start from one of the named ones.
type Policy struct {
	// Limit bounds the whole wait.
	Limit time.Duration
	// Since leaves out the requests, loads and popups that began before it.
	Since time.Time
	// ScriptsSince does the same for timers, callbacks and animations.
	ScriptsSince time.Time
	// Paint makes the page draw a frame first, after input that takes effect only then.
	Paint bool
	// Except lists elements in which a sign of loading does not count, such as those that a picture masks.
	Except []snapshot.Element
	// Meanwhile, when set, is called between looks, while the wait does not use the page.
	Meanwhile func()

	// scriptsUntil, when set, allows scripts longer than scriptTime.
	scriptsUntil time.Time
	// heedsSigns also waits while the page shows that it is loading.
	heedsSigns bool
	// onlyExchanges leaves out what merely loads the page: its HTML, images, fonts, styles and scripts.
	onlyExchanges bool
}

// AfterInput waits briefly for what was set off since a time. It keeps an action quick, whatever the page does.
func AfterInput(since time.Time) Policy {
	return Policy{Limit: scriptTime, Since: since, ScriptsSince: since}
}

// AfterLoad waits for the page that a tab has just opened: for its requests, for what their answers set off,
// and until it no longer shows that it is loading.
func AfterLoad(tab *browser.Tab) Policy {
	arrived := tab.Location().Since
	return Policy{Limit: 3 * time.Second, Since: arrived, ScriptsSince: arrived, heedsSigns: true}
}

// BeforePicture is AfterLoad for a page of any age whose picture will be kept or compared.
// It also waits for a hot update. A request that has been open for long is taken for a long poll.
func BeforePicture(tab *browser.Tab) Policy {
	const limit = 5 * time.Second
	now := time.Now()
	policy := Policy{Limit: limit, Since: now.Add(-limit), ScriptsSince: now.Add(-hotUpdateLead), heedsSigns: true}

	arrived := tab.Location().Since
	if now.Sub(arrived) < loadScriptTime {
		policy.ScriptsSince = arrived
		policy.scriptsUntil = arrived.Add(loadScriptTime)
	}
	return policy
}

// BeforeLeaving waits until what input has set off since a time has been sent and answered, which leaving the page
// would cancel. That includes reads, since a write may follow one, as it does the fetching of a token.
func BeforeLeaving(since time.Time) Policy {
	return Policy{Limit: writeTime, Since: since, ScriptsSince: since, onlyExchanges: true}
}
