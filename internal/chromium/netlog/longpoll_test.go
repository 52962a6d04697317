package netlog

import (
	"strings"
	"testing"
	"time"
)

func TestALongPollIsToldFromARequestThatHangs(t *testing.T) {
	cases := []struct {
		// answered is the request, if any, on whose answer the open one followed.
		answered, open string
		age            time.Duration
		isLongPoll     bool
	}{
		{"", "GET /socket.io/?EIO=4&transport=polling&sid=a", time.Second, true},
		{"", "GET /socket.io/?EIO=4&transport=polling&sid=a", time.Millisecond, false},
		{"", "GET /socket.io/?EIO=4&transport=polling", time.Minute, false},
		{"", "POST /socket.io/?EIO=4&transport=polling&sid=a", time.Minute, false},
		{"", "POST /message-bus/4f2a/poll", time.Second, true},
		{"", "POST /sockjs/123/abc/xhr_streaming?t=1", time.Second, true},
		{"", "POST /sockjs/123/abc/xhr_send?t=1", time.Minute, false},
		{"", "GET /livereload/17/18", time.Second, true},
		{"", "GET /api/poll", time.Second, false},
		{"", "GET /api/poll", time.Minute, true},
		{"", "POST /api/poll", time.Minute, false},
		{"", "GET /api/polls", time.Minute, false},
		{"", "GET /api/orders", time.Minute, false},
		{"GET /news", "GET /news", time.Minute, true},
		{"GET /news", "GET /news", time.Second, false},
		{"GET /orders?page=1", "GET /orders?page=2", time.Minute, false},
		{"POST /graphql", "POST /graphql", time.Minute, false},
	}
	began := time.Now()
	for _, c := range cases {
		log := &Log{}
		add := func(line string) *Request {
			method, path, _ := strings.Cut(line, " ")
			request := &Request{Method: method, URL: "http://app.test" + path, Type: "xhr", started: began}
			request.Seq = log.requests.Total + 1
			log.requests.Add(request)
			return request
		}
		if c.answered != "" {
			earlier := add(c.answered)
			earlier.Status = 200
			earlier.ended = began
		}
		if got := log.isLongPoll(add(c.open), began.Add(c.age)); got != c.isLongPoll {
			t.Errorf("%s, after %q and open for %s, is a long poll: %t", c.open, c.answered, c.age, got)
		}
	}
}

func TestPollsThatOverlapCountUntilOneIsAnswered(t *testing.T) {
	began := time.Now()
	log := &Log{}
	add := func(path string, after time.Duration) *Request {
		request := &Request{Method: "GET", URL: "http://app.test" + path, Type: "xhr", Pending: true}
		request.started = began.Add(after)
		request.Seq = log.requests.Total + 1
		log.requests.Add(request)
		return request
	}
	first := add("/status?_=1700000000000", 0)
	add("/status?_=1700000002000", 2*time.Second)
	latest := add("/status?_=1700000002500", 2500*time.Millisecond)
	otherData := add("/status?of=orders", 2500*time.Millisecond)
	now := began.Add(3 * time.Second)

	if log.isLongPoll(latest, now) {
		t.Error("a poll is not waited for, though none has been answered")
	}

	first.Pending = false
	first.Status = 200
	first.ended = began.Add(time.Second)
	if !log.isLongPoll(latest, now) {
		t.Error("a poll that overlaps another is still waited for")
	}
	if log.isLongPoll(otherData, now) {
		t.Error("a request for other data is not waited for")
	}
}
