package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/action"
	"sightline/internal/base/fault"
)

// capture is a picture of the viewport that an agent can pick in.
type capture struct {
	ImageURL string  `json:"image_url"`
	Scale    float64 `json:"scale"`
	Text     string  `json:"text"`
}

func (s *server) screenshot(ctx context.Context, given args) ([]sdk.Content, error) {
	session := s.sessionOf(given)
	if given["format"] == "pdf" {
		const advice = "a pdf cannot be shown here; use `sightline screenshot -o page.pdf`, or the HTTP API"
		return nil, fault.New(fault.Invalid, advice)
	}

	isOfViewport := given["target"] == nil && given["clip"] == nil && given["full_page"] != true
	if isOfViewport {
		return s.viewportPicture(ctx, session, given)
	}
	reply, err := s.call(ctx, "screenshot", session, given)
	if err != nil {
		return nil, err
	}

	if isTall(reply.File) {
		how, parts, err := imageParts(reply.File)
		return append(caption("screenshot "+how, reply.Text), parts...), err
	}
	picture, factor, err := image(reply.File, maxPictureBytes)
	shrunk := ""
	if factor < 1 {
		shrunk = fmt.Sprintf("shrunk to %.0f%%", factor*100)
	}
	return append(caption(shrunk, reply.Text), picture), err
}

// viewportPicture shows the capture itself, unless the arguments ask for more than that is.
func (s *server) viewportPicture(ctx context.Context, session string, given args) ([]sdk.Content, error) {
	captured, err := decoded[capture](s.call(ctx, "capture", session, nil))
	if err != nil {
		return nil, err
	}

	var reply action.Reply
	if len(given) == 0 {
		reply, err = s.caller.Call(ctx, action.Fetch(captured.ImageURL))
	} else {
		reply, err = s.call(ctx, "screenshot", session, given)
	}
	if err != nil {
		return nil, err
	}

	picture, factor, err := image(reply.File, maxPictureBytes)
	shrunk := ""
	if factor < 1 {
		shrunk = fmt.Sprintf("the picture is shrunk, so divide its coordinates by %.4g to pick", factor*captured.Scale)
	}
	return append(caption(captured.Text, shrunk, reply.Text), picture), err
}

// caption joins the remarks that are not empty.
func caption(remarks ...string) []sdk.Content {
	remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
	joined := strings.ReplaceAll(strings.Join(remarks, "; "), "; incomplete: ", "\nincomplete: ")
	return text(cmp.Or(joined, "screenshot"))
}
