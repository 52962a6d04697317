package browser

import (
	"cmp"
	"slices"

	"github.com/chromedp/cdproto/network"
)

// Replayer answers requests from a recording, where the answer depends on more than the address.
// It is called with the context's lock held, so it must be quick, and must not call the browser.
type Replayer interface {
	// Answer gives the recorded answer to a request, if there is one.
	Answer(request MockedRequest) (answer Mock, found bool)
	// Miss is told of a request that no mock has answered, and says whether it is to fail.
	Miss(request MockedRequest) (abort bool)
	// Bytes is how much memory the recording takes.
	Bytes() int
}

// MockedRequest is a request that waits to be answered or sent.
type MockedRequest struct {
	Method, URL string
	ContentType string
	Body        string
	// IsPreflight marks the browser's question whether it may send such a request. That has no body yet.
	IsPreflight bool
}

func mockedRequest(request *network.Request) MockedRequest {
	askedMethod := headerOf(request, "Access-Control-Request-Method")
	var body []byte
	for _, entry := range request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	return MockedRequest{
		Method:      cmp.Or(askedMethod, request.Method),
		URL:         request.URL,
		ContentType: cmp.Or(headerOf(request, "Content-Type"), headerOf(request, "content-type")),
		Body:        string(body),
		IsPreflight: askedMethod != "",
	}
}

// newestMatch finds the mock that answers a request.
// A recording that lacks the request leaves it to the older mocks, and decides only if they lack it too.
func newestMatch(mocks []Mock, request *network.Request) (mock Mock, found bool) {
	var firstToMiss Replayer
	for _, mock := range slices.Backward(mocks) {
		if !mock.matches(request) {
			continue
		}
		if mock.Replayer == nil {
			return mock, true
		}
		if answer, found := mock.Replayer.Answer(mockedRequest(request)); found {
			answer.Delay = mock.Delay
			return answer, true
		}
		if firstToMiss == nil {
			firstToMiss = mock.Replayer
		}
	}
	if firstToMiss != nil && firstToMiss.Miss(mockedRequest(request)) {
		return Mock{Abort: true}, true
	}
	return Mock{}, false
}
