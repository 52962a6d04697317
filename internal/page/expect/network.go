package expect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/page/logs"
)

func (j judge) download(context.Context) (string, error) {
	if j.Download == "" {
		return "", nil
	}
	return j.unmetDownload(j.Tab.Context().Downloads()), nil
}

func (c Condition) unmetDownload(downloads []browser.Download) string {
	found := slices.ContainsFunc(downloads, func(d browser.Download) bool {
		// One that is under way is neither there nor absent.
		counts := d.State == "completed" || (c.Gone && d.State != "canceled")
		return counts && match.Address(c.Download, d.Name)
	})
	if c.isAsWanted(found) {
		return ""
	}
	return fmt.Sprintf("%d file(s) were downloaded, and %s is not as expected", len(downloads), scrub.Quote(c.Download))
}

func (j judge) request(context.Context) (string, error) {
	if j.Request == "" {
		return "", nil
	}
	kept, total := j.Tab.Context().Requests()
	recent := slices.DeleteFunc(slices.Clone(kept), func(r browser.Request) bool { return !r.MadeSince(j.ActedAt) })
	mayHaveLostSome := total > len(kept) && len(recent) == len(kept)
	return j.unmetRequest(recent, mayHaveLostSome), nil
}

func (c Condition) unmetRequest(recent []browser.Request, mayHaveLostSome bool) string {
	var matching []browser.Request
	for _, r := range recent {
		hasMethod := c.Method == "" || strings.EqualFold(c.Method, r.Method)
		if hasMethod && match.Address(c.Request, r.URL) {
			matching = append(matching, r)
		}
	}

	switch {
	case len(matching) == 0 && mayHaveLostSome:
		return "the log no longer holds all requests since the last step that acted, and none of the rest is to " +
			scrub.Quote(c.Request)
	case len(matching) == 0 && c.Gone:
		return ""
	case len(matching) == 0:
		return "no request to " + scrub.Quote(c.Request) + " was made since the last step that acted"
	case !c.Gone && slices.ContainsFunc(matching, c.isAnsweredAsWanted):
		return ""
	}
	return "the request was " + logs.Exchange{Request: matching[len(matching)-1]}.String()
}

func (c Condition) isAnsweredAsWanted(r browser.Request) bool {
	if c.Status != 0 {
		return r.Status == c.Status
	}
	return r.Status != 0 && !r.Failed()
}
