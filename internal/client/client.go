// Package client calls a Sightline service over HTTP, and starts a local one when none runs.
package client

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/base/scrub"
)

// Client is an action.Caller over HTTP. It is safe for concurrent use.
type Client struct {
	// Start, when set, is called to start the service if nothing listens at its address.
	Start func(context.Context) error
	// Warn, when set, is told of what fails no call, but what a person should know.
	Warn func(string)
	// Expect, when set, is a config.Expectation that the service must meet.
	Expect string

	base, token string
	http        *http.Client
	home        replica
	compared    sync.Once
}

// New returns a client of the service at a base URL.
func New(base, token string) *Client {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		IdleConnTimeout:     time.Minute,
		MaxIdleConnsPerHost: 16,
	}
	return &Client{base: base, token: token, http: &http.Client{Transport: transport}}
}

// Close drops idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Failure is an error as the service sent it.
type Failure struct {
	Cause *fault.Error `json:"error"`
	Text  string       `json:"text"`
	JSON  []byte       `json:"-"`
}

func (f *Failure) Error() string { return f.Cause.Message }
func (f *Failure) Unwrap() error { return f.Cause }

// ErrorText is the form of any error that people and agents read, with what a batch did before it.
func ErrorText(err error) string {
	if sent, ok := errors.AsType[*Failure](err); ok {
		return sent.Text
	}
	return fault.From(err).Text()
}

// Call runs an action.
func (c *Client) Call(ctx context.Context, call action.Call) (action.Reply, error) {
	a, ok := action.Lookup(call.Action)
	if !ok {
		return action.Reply{}, fault.New(fault.NotFound, "there is no action %q", call.Action)
	}
	path, body, err := requestFor(a, call)
	if err != nil {
		return action.Reply{}, err
	}

	ctx, done := c.whileAlive(ctx)
	defer done()
	response, err := c.Do(ctx, a.Method, path, body, call.Client)
	if err != nil {
		return action.Reply{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return action.Reply{}, c.unreachable(err)
	}

	if a.GivesFile() {
		return fileReply(response.Header, data), nil
	}
	var parsed struct {
		Text string `json:"text"`
	}
	if json.Unmarshal(data, &parsed) != nil {
		return action.Reply{}, c.stranger(response)
	}
	return action.Reply{JSON: data, Text: parsed.Text}, nil
}

// requestFor puts the input of a GET in its address.
func requestFor(a action.Action, call action.Call) (path string, body []byte, err error) {
	if call.ID == "" && strings.Contains(a.Path, "{id}") {
		return "", nil, fault.New(fault.Invalid, "%s needs an id", call.Action)
	}
	path = strings.Replace(a.Path, "{id}", url.PathEscape(call.ID), 1)
	if a.Method != http.MethodGet {
		return path, call.Input, nil
	}

	var fields map[string]string
	if len(call.Input) > 0 && json.Unmarshal(call.Input, &fields) != nil {
		return "", nil, fault.New(fault.Invalid, "the fields of %s must be strings", call.Action)
	}
	query := url.Values{}
	for name, value := range fields {
		query.Set(name, value)
	}
	path = strings.Replace(path, "{name}", url.PathEscape(fields["name"]), 1)
	return path + "?" + query.Encode(), nil, nil
}

func fileReply(header http.Header, data []byte) action.Reply {
	_, disposition, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	file := &action.File{
		Data: data,
		Type: header.Get("Content-Type"),
		Name: disposition["filename"],
	}
	file.ReadRemarks(header)
	return action.Reply{File: file, Text: file.Text()}
}

// Do sends one request, and returns its response if that is a success.
func (c *Client) Do(ctx context.Context, method, path string, body []byte, client string) (*http.Response, error) {
	send := func() (*http.Response, error) { return c.send(ctx, method, path, body, client) }
	response, err := send()

	// Only a request that was never delivered may be sent again.
	if isUndelivered(err) && c.Start != nil && ctx.Err() == nil {
		if err := c.Start(ctx); err != nil {
			return nil, err
		}
		response, err = send()
	}
	if err == nil && lostReplica(response) != "" {
		_ = response.Body.Close()
		if err := c.leaveReplica(path, response); err != nil {
			return nil, err
		}
		response, err = send()
	}

	if err != nil {
		return nil, c.unreachable(err)
	}
	return c.accept(path, response)
}

func isUndelivered(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// accept returns a response that is Sightline's and a success, and makes an error of any other.
func (c *Client) accept(path string, response *http.Response) (*http.Response, error) {
	node := response.Header.Get(nodeHeader)
	if node != "" {
		c.noteAnswer(path, node)
	}
	if node == "" || response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, c.failure(response)
	}

	if mismatch := c.mismatch(response); mismatch != "" {
		c.compared.Do(func() { c.warn(mismatch) })
	}
	return response, nil
}

func (c *Client) failure(response *http.Response) error {
	failure := &Failure{}
	failure.JSON, _ = io.ReadAll(io.LimitReader(response.Body, 32<<20))
	if json.Unmarshal(failure.JSON, failure) != nil || failure.Cause == nil {
		return c.stranger(response)
	}
	if mismatch := c.mismatch(response); mismatch != "" {
		failure.Text += "\n(" + mismatch + ")"
	} else if failure.Cause.Code == fault.Unauthorized {
		failure.Text += "\n(the service at " + c.base + " has another token; set SIGHTLINE_TOKEN, or use its --data-dir)"
	}
	return failure
}

// mismatch explains a service of another version.
// Calls still go through, or an upgrade of many replicas would stop every client.
func (c *Client) mismatch(response *http.Response) string {
	theirs := response.Header.Get("Sightline-Version")
	if theirs == config.Version {
		return ""
	}

	remedy := "install the same version on both sides"
	if c.Start != nil {
		remedy = "run `sightline stop`, and the next command starts this version"
	}
	return "the service is version " + scrub.Line(theirs, 40) + " and this client " + config.Version + "; " + remedy
}

func (c *Client) warn(message string) {
	if c.Warn != nil {
		c.Warn(message)
	}
}

func (c *Client) send(ctx context.Context, method, path string, body []byte, client string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	if node := c.nodeFor(ctx, path); node != "" {
		request.Header.Set(nodeHeader, node)
	}
	if c.Expect != "" {
		request.Header.Set(config.ExpectHeader, c.Expect)
	}
	if client != "" {
		request.Header.Set("Sightline-Client", client)
	}
	return c.http.Do(request)
}

func (c *Client) unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fault.New(
		fault.Unreachable,
		"the service at %s cannot be reached (%v); check --server or --listen, and that it runs",
		c.base,
		err,
	)
}

func (c *Client) stranger(response *http.Response) error {
	if fromGateway(response) {
		return fault.New(
			fault.Unreachable,
			"the proxy at %s got no answer from Sightline (%s); check that a replica runs and is ready",
			c.base,
			response.Status,
		)
	}
	return fault.New(
		fault.Unreachable,
		"what answers at %s is not Sightline (%s); choose another port with --listen or SIGHTLINE_LISTEN",
		c.base,
		response.Status,
	)
}

// Running reports whether a service answers. It never starts one.
func (c *Client) Running(ctx context.Context) bool { return c.answeringNode(ctx) != "" }

func (c *Client) answeringNode(ctx context.Context) string {
	// Another program on the port may accept the connection and never answer.
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	response, err := c.send(ctx, http.MethodGet, "/healthz", nil, "")
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	return response.Header.Get(nodeHeader)
}

// Attend tells the service that a client is there, until ctx ends. It waits for a service, and never starts one.
func (c *Client) Attend(ctx context.Context, client string) {
	for ctx.Err() == nil {
		if response, err := c.send(ctx, http.MethodGet, "/v1/presence", nil, client); err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
		}
		_ = poll.Sleep(ctx, 200*time.Millisecond) // the loop ends with ctx
	}
}
