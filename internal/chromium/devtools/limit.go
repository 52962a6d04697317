package devtools

import (
	"context"
	"strings"

	"sightline/internal/chromium"
)

type replyLimitKey struct{}

// WithReplyLimit sets how many bytes the browser may answer to each command that is sent with the context.
func WithReplyLimit(ctx context.Context, bytes int) context.Context {
	return context.WithValue(ctx, replyLimitKey{}, bytes)
}

func replyLimit(ctx context.Context, method string) int {
	if limit, ok := ctx.Value(replyLimitKey{}).(int); ok {
		return limit
	}
	return defaultReplyLimit(method)
}

func defaultReplyLimit(method string) int {
	chosenByPage := strings.HasPrefix(method, "Runtime.") || strings.HasPrefix(method, "DOM.")
	if chosenByPage {
		return chromium.MaxScriptReply
	}
	return chromium.MaxReply
}
