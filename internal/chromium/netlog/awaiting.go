package netlog

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A request that follows this closely on the end of a like one renews it.
const renewalGap = 50 * time.Millisecond

// No page waits for a request of these types.
var backgroundTypes = []string{"eventsource", "ping", "media", "prefetch", "other"}

// Unanswered lists the tab's requests that began at or after since and are worth waiting for, oldest first.
// Streams, beacons and long polls are not, nor is a request that only renews one that was open before.
func (r *Recorder) Unanswered(since time.Time) []Request {
	var requests []Request
	for _, request := range r.inFlight {
		if r.isAwaited(request, since) {
			requests = append(requests, *request)
		}
	}
	slices.SortFunc(requests, func(a, b Request) int { return cmp.Compare(a.Seq, b.Seq) })
	return requests
}

func (r *Recorder) isAwaited(request *Request, since time.Time) bool {
	if request.started.Before(since) || request.streamed {
		return false
	}
	isParsing := r.isTopDocument(request) && request.Status != 0 // which the tab itself reports
	if slices.Contains(backgroundTypes, request.Type) || isParsing {
		return false
	}
	if r.log.isLongPoll(request, time.Now()) {
		return false
	}
	return !request.byScript() || !r.log.renews(request, since)
}

// renews reports a request that follows at once on the end of a like one, in a chain that began before since.
func (l *Log) renews(request *Request, since time.Time) bool {
	for _, earlier := range slices.Backward(l.requests.Entries) {
		if earlier.Seq >= request.Seq || !isAlike(earlier, request) {
			continue
		}
		answeredSince := !earlier.Pending && earlier.Status != 0 && !earlier.ended.Before(since)
		followsAtOnce := request.started.Sub(earlier.ended).Abs() <= renewalGap
		if !answeredSince || !followsAtOnce {
			return false
		}
		if earlier.started.Before(since) {
			return true
		}
		request = earlier
	}
	return false
}

func isAlike(a, b *Request) bool {
	pathA, _, _ := strings.Cut(a.URL, "?")
	pathB, _, _ := strings.Cut(b.URL, "?")
	return a.Method == b.Method && pathA == pathB
}
