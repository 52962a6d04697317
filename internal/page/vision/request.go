package vision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/poll"
	"sightline/internal/base/scrub"
)

const (
	maxReplyBytes     = 1 << 20
	defaultRetryDelay = 500 * time.Millisecond
)

var (
	errNoAnswer = errors.New("the reply holds no answer; check --vision-provider and --vision-url")
	errRefused  = errors.New("the model declined to answer")
	errCutOff   = errors.New("the model's answer was cut off at its limit of tokens")
)

// httpClient follows no redirect, since that would take the key and the pictures to a host that nobody named.
// Critiques are minutes apart, so it keeps no connection.
var httpClient = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("it redirects") },
}

// object is a JSON object of a request.
type object = map[string]any

// response is an API's whole answer to one request.
type response struct {
	status int
	header http.Header
	body   []byte
}

// post sends JSON and decodes the reply. It tries once more if the API is busy or cannot be reached.
func post(ctx context.Context, address string, header http.Header, request object, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	got, err := send(ctx, address, header, body)
	if got.isWorthRetrying() {
		if poll.Sleep(ctx, got.retryDelay()) != nil {
			return ctx.Err()
		}
		got, err = send(ctx, address, header, body)
	}
	if got.status >= http.StatusBadRequest {
		return got.failure()
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(got.body, reply); err != nil {
		return fmt.Errorf("the reply is not one of that API; check --vision-provider and --vision-url (%w)", err)
	}
	return nil
}

// send gives a status of 0 if nothing answered.
func send(ctx context.Context, address string, header http.Header, body []byte) (response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return response{}, err
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	answer, err := httpClient.Do(request)
	if err != nil {
		return response{}, err
	}
	defer answer.Body.Close()
	data, err := io.ReadAll(io.LimitReader(answer.Body, maxReplyBytes+1))
	if len(data) > maxReplyBytes {
		err = errors.New("the reply is too large")
	}
	return response{answer.StatusCode, answer.Header, data}, err
}

// isWorthRetrying follows the rule of both providers' own clients.
func (r response) isWorthRetrying() bool {
	if told, err := strconv.ParseBool(r.header.Get("X-Should-Retry")); err == nil {
		return told
	}
	switch r.status {
	case 0, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return r.status >= http.StatusInternalServerError
}

func (r response) retryDelay() time.Duration {
	if delay, err := time.ParseDuration(r.header.Get("Retry-After-Ms") + "ms"); err == nil {
		return delay
	}
	if delay, err := time.ParseDuration(r.header.Get("Retry-After") + "s"); err == nil {
		return delay
	}
	if date, err := http.ParseTime(r.header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	return defaultRetryDelay
}

// failure words an error alike for both APIs, which share the shape {"error": {"message"}}. A gateway's error is no JSON.
func (r response) failure() error {
	var reply struct {
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	said := fmt.Sprintf("the model's API answered %d", r.status)
	if json.Unmarshal(r.body, &reply) == nil && reply.Error.Message != "" {
		said += " " + scrub.Quote(reply.Error.Message)
	}
	switch r.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		said += "; check SIGHTLINE_VISION_KEY"
	case http.StatusNotFound:
		said += "; check --vision-model and --vision-url"
	}
	return errors.New(said)
}
