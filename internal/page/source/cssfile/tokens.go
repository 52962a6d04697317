package cssfile

import (
	"iter"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

type token struct {
	kind   css.TokenType
	text   string
	offset int
}

// tokens lexes styles, and leaves out the comments. It knows two things that preprocessors add to CSS:
// a comment to the end of the line, and an interpolation, whose braces open no block.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		input := parse.NewInputString(text)
		lexer := css.NewLexer(input)
		takeThrough := func(rest, end string) []byte {
			_, after, _ := strings.Cut(rest, end)
			input.Move(len(rest) - len(after))
			return input.Shift()
		}

		for input.Offset() < len(text) {
			offset := input.Offset()
			rest := text[offset:]

			var kind css.TokenType
			var data []byte
			switch {
			case strings.HasPrefix(rest, "//") && (offset == 0 || text[offset-1] <= ' '):
				kind, data = css.CommentToken, takeThrough(rest, "\n")
			case isInterpolation(rest):
				kind, data = css.IdentToken, takeThrough(rest, "}")
			default:
				kind, data = lexer.Next()
			}

			if kind == css.ErrorToken {
				return
			}
			if kind != css.CommentToken && !yield(token{kind: kind, text: string(data), offset: offset}) {
				return
			}
		}
	}
}

// isInterpolation knows those of Sass, of JavaScript and of Less.
func isInterpolation(rest string) bool {
	return strings.HasPrefix(rest, "#{") || strings.HasPrefix(rest, "${") || strings.HasPrefix(rest, "@{")
}

// SplitStatements splits a list of declarations at its semicolons.
func SplitStatements(text string) []string { return split(text, css.SemicolonToken) }

// split cuts at the separators that are in no brackets or quotes, and leaves out empty parts.
func split(text string, separator css.TokenType) []string {
	var parts []string
	var part strings.Builder
	endPart := func() {
		if trimmed := strings.TrimSpace(part.String()); trimmed != "" {
			parts = append(parts, trimmed)
		}
		part.Reset()
	}

	depth := 0
	for t := range tokens(text) {
		switch t.kind {
		case css.FunctionToken, css.LeftParenthesisToken, css.LeftBracketToken:
			depth++
		case css.RightParenthesisToken, css.RightBracketToken:
			depth--
		}
		if t.kind == separator && depth == 0 {
			endPart()
		} else {
			part.WriteString(t.text)
		}
	}
	endPart()
	return parts
}
