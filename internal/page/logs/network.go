package logs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"sightline/browser"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
)

// Each reason may cost a call to the browser, so only the newest failures get one.
const maxReasons = 10

// Exchange is one entry of the network log.
type Exchange struct {
	browser.Request
	// Reason is what the server, or the browser, said of a failure.
	Reason string `json:"reason,omitzero"`
}

func (e Exchange) String() string {
	outcome := fmt.Sprintf("%s %d ms", cmp.Or(e.Error, strconv.Itoa(e.Status)), e.DurationMS)
	if e.Pending {
		// The browser never finishes a fetch whose body the page does not read, so that has a status and no time.
		outcome = strconv.Itoa(e.Status)
	}
	if e.IsUnanswered() {
		outcome = "pending"
	}
	if e.Reason != "" {
		outcome += ": " + e.Reason
	}
	return fmt.Sprintf("%d %s %s %s %s", e.Seq, e.Method, scrub.Clip(e.URL, 300), e.Type, outcome)
}

// IsUnanswered reports a request that has neither a status nor an error yet.
func (e Exchange) IsUnanswered() bool { return e.Pending && e.Status == 0 }

// NetworkRequest asks for a list of requests, or for one whole.
type NetworkRequest struct {
	Query
	Seq    int  `json:"seq,omitzero" jsonschema:"Give this one request whole: headers, bodies, timing, messages and the line that sent it."`
	Reveal bool `json:"reveal,omitzero" jsonschema:"Show credentials and cookies."`
}

// Requests is a log, or one request of it.
type Requests struct {
	Log[Exchange]
	Request *Whole `json:"request,omitzero"`

	revealed bool
}

// Text is one line a request, or the whole of one.
func (r Requests) Text() string {
	if r.Request != nil {
		return r.Request.text()
	}
	return r.Log.Text()
}

// Verbatim keeps all that the caller has asked to have revealed.
func (r Requests) Verbatim() scrub.Whole { return scrub.Whole{All: r.revealed} }

// Requests lists the requests that the session's pages have made, or gives one whole.
func (r Reader) Requests(ctx context.Context, asked NetworkRequest) (Requests, error) {
	if err := r.begin(ctx, asked.Query); err != nil {
		return Requests{}, err
	}
	if asked.Seq == 0 {
		return Requests{Log: r.list(ctx, asked.Query, asked.Reveal), revealed: asked.Reveal}, nil
	}
	whole, err := r.whole(ctx, asked.Seq, asked.Reveal)
	if err != nil {
		return Requests{}, err
	}
	log := Log[Exchange]{Entries: []Exchange{{Request: whole.Request}}}
	return Requests{Log: log, Request: whole, revealed: asked.Reveal}, nil
}

// Network lists the requests that the session's pages have made.
func (r Reader) Network(ctx context.Context, filter Query) (Log[Exchange], error) {
	requests, err := r.Requests(ctx, NetworkRequest{Query: filter})
	return requests.Log, err
}

func (r Reader) list(ctx context.Context, filter Query, reveal bool) Log[Exchange] {
	requests, total := r.Tab.Context().Requests()
	onlyFailed := severityOf(filter.Level) >= severityOf("warning")
	var matching []Exchange
	for _, request := range requests {
		if request.Seq <= filter.Since || onlyFailed && !request.Failed() {
			continue
		}
		entry := Exchange{Request: request}
		if filter.Filter == "" || match.Filter(filter.Filter, entry.String()) {
			matching = append(matching, entry)
		}
	}
	log := newest(matching, extent{total: total, kept: len(requests)}, filter.Since)
	r.addReasons(ctx, log.Entries)
	if !reveal {
		r.hideEchoes(log.Entries)
	}
	return log
}

// Chosen gives all the requests of the log that a function chooses.
func (r Reader) Chosen(ctx context.Context, choose func(browser.Request) bool) []Exchange {
	requests, _ := r.Tab.Context().Requests()
	var entries []Exchange
	for _, request := range requests {
		if choose(request) {
			entries = append(entries, Exchange{Request: request})
		}
	}
	r.addReasons(ctx, entries)
	r.hideEchoes(entries)
	return entries
}

func (r Reader) addReasons(ctx context.Context, entries []Exchange) {
	ctx, cancel := context.WithTimeout(ctx, detailTime)
	defer cancel()
	added := 0
	for i, entry := range slices.Backward(entries) {
		if added < maxReasons && entry.Failed() && isByScript(entry.Request) {
			entries[i].Reason, _ = r.causeOf(ctx, entry.Request)
			added++
		}
	}
}

func (r Reader) hideEchoes(entries []Exchange) {
	r.Credentials.Refresh()
	for i := range entries {
		entries[i].URL = r.Credentials.hideEchoes(entries[i].URL)
	}
}
