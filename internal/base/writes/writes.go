// Package writes tells the requests that may change something on a server from those that only read.
package writes

import (
	"net/http"
	"net/url"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// Request is what a page is about to send.
type Request struct {
	Method string
	URL    string
	// Body is nil if there is none, or if it could not be read.
	Body []byte
}

// devServerPath matches what the dev servers of Vite, webpack, Rspack, Next.js, Nuxt and Browsersync keep for themselves.
var devServerPath = regexp.MustCompile(
	`^/(@vite/|__vite|__webpack|sockjs-node/|lazy-compilation-using-|_rspack/|__nextjs_|__nuxt_devtools__/|browser-sync/)`,
)

// IsWrite reports whether a request may change something. One that cannot be told counts as a write.
func IsWrite(r Request) bool {
	address, err := url.Parse(r.URL)
	if err != nil {
		return r.Method != http.MethodGet
	}

	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		query := address.Query()
		inAddress := graphQL{Query: query.Get("query"), OperationName: query.Get("operationName")}
		return inAddress.kind() == mutation
	case http.MethodPost:
		return !devServerPath.MatchString(address.Path) && !isGraphQLRead(r.Body)
	}
	return true
}

// graphQL is the body of a GraphQL request. JSON with other members is that of another API, which also has a query.
type graphQL struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     jsontext.Value `json:"variables"`
	Extensions    jsontext.Value `json:"extensions"`
	// ID is Relay's name for the operation.
	ID jsontext.Value `json:"id"`
}

type operationKind int

const (
	notGraphQL operationKind = iota
	read
	mutation
)

// maxTokens bounds the parser's work, and the depth of its calls.
const maxTokens = 50_000

// kind is that of the operation that the server would run.
func (g graphQL) kind() operationKind {
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: g.Query}, maxTokens)
	if err != nil {
		return notGraphQL
	}

	kind := notGraphQL
	for _, operation := range document.Operations {
		isAnother := g.OperationName != "" && operation.Name != g.OperationName && len(document.Operations) > 1
		switch {
		case isAnother:
		case operation.Operation == ast.Mutation:
			return mutation
		default:
			kind = read
		}
	}
	return kind
}

// isGraphQLRead reports one query or subscription, or a batch of nothing else.
func isGraphQLRead(body []byte) bool {
	if jsontext.Value(body).Kind() != '[' {
		body = []byte("[" + string(body) + "]")
	}
	var batch []graphQL
	if err := json.Unmarshal(body, &batch, json.RejectUnknownMembers(true)); err != nil {
		return false
	}

	for _, request := range batch {
		if request.kind() != read {
			return false
		}
	}
	return len(batch) > 0
}
