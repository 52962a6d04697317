package netlog

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A long poll is a request that the server holds until it has news. On the wire it is just like a request for data
// whose server hangs, so a request is taken for one only on evidence: its address, or that it has been answered before.

const (
	// A channel that has just been opened may bring the page's first data, and is waited for this long.
	channelGrace = 500 * time.Millisecond
	// What only looks like a long poll is given longer to prove an ordinary request.
	lookalikeGrace = 2 * time.Second
	// Some clients pause between an answer and their next poll.
	maxPollPause = 250 * time.Millisecond
)

// These match the receiving requests of protocols, and never those that carry a page's writes.
var (
	channelByGet = anyOf(
		`[?&]transport=polling&(.*&)?sid=`, // Socket.IO, after its handshake
		`[?&]X-Atmosphere-Transport=long-polling`,
		`[?&]feed=(longpoll|continuous)(&|$)`, // CouchDB
		`/channel\?(.*&)?RID=rpc(&|$)`,        // Firestore
		`/_matrix/client/[^?]+/sync\?(.*&)?since=`,
		`/livereload/\d+/\d+$`, // MkDocs
		`/long[-_]?poll(ing)?(/|\?|$)`,
	)
	channelByPost = anyOf(
		`/message-bus/[^/?]+/poll(\?|$)`,       // Discourse
		`/\d+/[^/?]+/xhr(_streaming)?(\?|$)`,   // SockJS
		`/poll\?(.*&)?transport=longPolling`,   // SignalR
		`/(cometd/connect|longpolling/poll)\b`, // CometD, Odoo
	)
	// pollLikeAddress may also be that of a survey.
	pollLikeAddress = anyOf(`^[^?]*[/_-](poll|polling|comet)/?(\?|$)`, `[?&](wait|watch|long_?poll)=(true|[1-9])`)
)

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}

// isLongPoll reports a request whose answer the page is not waiting for.
func (l *Log) isLongPoll(request *Request, now time.Time) bool {
	if !request.byScript() {
		return false
	}
	if isChannel(request) {
		return now.Sub(l.firstOfChain(request).started) >= channelGrace
	}
	if request.Method != http.MethodGet {
		return false
	}

	if l.overlapsItsOwnRepeats(request, now) {
		return true
	}

	first := l.firstOfChain(request)
	asksAgain := first != request && first.URL == request.URL
	return now.Sub(first.started) >= lookalikeGrace && (asksAgain || pollLikeAddress.MatchString(request.URL))
}

// overlapsItsOwnRepeats reports a page that asks for one address faster than that answers, and has had an answer.
// Such a page is never without a request, and has what it needs all the same.
func (l *Log) overlapsItsOwnRepeats(request *Request, now time.Time) bool {
	var overlaps, wasAnswered bool
	for _, earlier := range l.requests.Entries {
		if earlier.Seq >= request.Seq || !isRepeatOf(earlier, request) {
			continue
		}
		if earlier.Pending || earlier.ended.After(request.started) {
			overlaps = true
		}
		if earlier.succeeded() && now.Sub(earlier.started) >= lookalikeGrace {
			wasAnswered = true
		}
	}
	return overlaps && wasAnswered
}

// cacheBuster is a time or a random number, which makes each poll's address new.
var cacheBuster = regexp.MustCompile(`=(\d{13}|0\.\d{8,})(&|$)`)

func isRepeatOf(earlier, request *Request) bool {
	if earlier.loader != request.loader || !isAlike(earlier, request) {
		return false
	}
	return cacheBuster.ReplaceAllString(earlier.URL, "") == cacheBuster.ReplaceAllString(request.URL, "")
}

func (r *Request) succeeded() bool { return !r.Pending && r.Status >= 200 && r.Status < 300 }

func isChannel(request *Request) bool {
	switch request.Method {
	case http.MethodGet:
		return channelByGet.MatchString(request.URL) || asksForEvents(request)
	case http.MethodPost:
		return channelByPost.MatchString(request.URL)
	}
	return false
}

// asksForEvents reports an event stream that is read with fetch, whose head may only come with its first event.
func asksForEvents(request *Request) bool {
	return request.detail != nil && slices.ContainsFunc(request.detail.sent, func(h Header) bool {
		return strings.EqualFold(h.Name, "accept") && h.Value == "text/event-stream"
	})
}

// firstOfChain goes back through the like requests of a document, as long as each followed on a good answer.
func (l *Log) firstOfChain(request *Request) *Request {
	for _, earlier := range slices.Backward(l.requests.Entries) {
		if earlier.Seq >= request.Seq || earlier.loader != request.loader || !isAlike(earlier, request) {
			continue
		}
		if !earlier.succeeded() || request.started.Sub(earlier.ended).Abs() > maxPollPause {
			break
		}
		request = earlier
	}
	return request
}
