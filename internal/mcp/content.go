package mcp

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/action"
	"sightline/internal/page/picture"
)

const (
	// Models scale a larger picture down, or refuse it.
	maxSide = 2000
	// A tall picture is cut into parts of this height, so that its text can be read.
	partHeight = 1500
	maxParts   = 8
	// A reply stays under 4 MB, with base64 and JSON's escapes. The official TypeScript client disconnects at 10.
	maxReplyBytes   = 3_900_000
	maxPictureBytes = 2_000_000
	maxNoteText     = 300_000
	// JSON writes one byte of text as up to six.
	longestEscape = len(`\u0000`)
)

func imageContent(p picture.Picture) sdk.Content {
	return &sdk.ImageContent{Data: p.Data, MIMEType: p.Type}
}

// image fits a picture to what a model takes and to some bytes, and returns the factor by which it shrank.
func image(file *action.File, bytes int) (sdk.Content, float64, error) {
	fitted, factor, err := picture.Fit(picture.Picture{Data: file.Data, Type: file.Type}, maxSide, bytes)
	return imageContent(fitted), factor, err
}

func (s *server) fetchImage(ctx context.Context, address string, bytes int) (sdk.Content, float64, error) {
	reply, err := s.caller.Call(ctx, action.Fetch(address))
	if err != nil {
		return nil, 0, err
	}
	return image(reply.File, bytes)
}

func isTall(file *action.File) bool {
	size, err := picture.Dimensions(file.Data)
	return err == nil && size.Height > maxSide && size.Height > size.Width
}

// imageParts cuts a tall picture from the top down, and says how.
func imageParts(file *action.File) (how string, content []sdk.Content, _ error) {
	cut, err := picture.Cut(file.Data, maxSide, partHeight, maxParts, maxPictureBytes)
	for _, part := range cut.Parts {
		content = append(content, imageContent(part))
	}
	how = fmt.Sprintf("in %d parts, from the top down", len(cut.Parts))
	if cut.Shown < cut.Height {
		how += fmt.Sprintf(
			", which show the first %d of its %d px; scroll, or picture an element, for the rest",
			cut.Shown,
			cut.Height,
		)
	}
	return how, content, err
}

// bounded cuts a reply's text at its limit, and says so.
func bounded(content []sdk.Content) []sdk.Content {
	room := maxReplyBytes
	for _, part := range content {
		if shown, ok := part.(*sdk.ImageContent); ok {
			room -= base64.StdEncoding.EncodedLen(len(shown.Data))
		}
	}

	for i, part := range content {
		written, ok := part.(*sdk.TextContent)
		if !ok {
			continue
		}
		sent, _ := written.MarshalJSON() // text always encodes
		if len(sent) > room {
			const rest = "\n… the reply is cut here, at its limit of bytes; ask for less"
			kept := written.Text[:min(len(written.Text), max(room, 0)/longestEscape)]
			return append(content[:i], text(strings.ToValidUTF8(kept, "")+rest)...)
		}
		room -= len(sent)
	}
	return content
}
