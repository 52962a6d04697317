package har

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
)

// What becomes of a request that an archive lacks. By default a read goes to the server, and a write is aborted.
const (
	ToServer = "server"
	Abort    = "abort"
)

const (
	maxMisses           = 100
	maxNamedDifferences = 3
)

// Options say which of an archive's requests are answered, and how they are told apart.
type Options struct {
	// Pattern chooses entries by their address. Method, when set, does by their method.
	Pattern, Method string
	// Ignored are the names of parameters and fields that do not count, such as a timestamp's.
	Ignored   []string
	Unmatched string
}

// Replay answers requests as an archive has them. It is safe for concurrent use.
type Replay struct {
	options Options
	bytes   int

	mu       sync.Mutex
	recorded []*recorded
	misses   []Miss
}

// recorded is one request of the archive, with its answer.
type recorded struct {
	method, address string
	// pattern matches its address up to the query. What was scrubbed from that may be anything.
	pattern string
	asked   meaning
	// hasBody is false if the archive lacks what was posted, which then cannot count.
	hasBody bool
	answer  browser.Mock
	isUsed  bool
}

// Miss is a request that the archive lacks.
type Miss struct {
	Method, URL string
	Aborted     bool
	// Nearest describes the entry that is most like it, if any is.
	Nearest string
}

func (m Miss) String() string {
	fate := "it went to the server"
	if m.Aborted {
		fate = "it was aborted"
	}
	line := fmt.Sprintf("the HAR has no answer to %s %s, so %s", m.Method, scrub.Clip(m.URL, 200), fate)
	if m.Nearest == "" {
		return line
	}
	return line + "; the nearest is " + m.Nearest
}

// NewReplay reads the entries that have an answer.
func NewReplay(archive *Archive, options Options) (*Replay, error) {
	replay := &Replay{options: options}
	for i, e := range archive.Log.Entries {
		method := strings.ToUpper(e.Request.Method)
		if !match.Address(options.Pattern, e.Request.URL) || options.Method != "" && options.Method != method {
			continue
		}
		if e.Response.Content.File != "" && e.Response.Content.Text == "" {
			const format = "entry %d of the HAR has its body in the file %s; give the HAR by its path, so that this is read too"
			return nil, fault.New(fault.Invalid, format, i, scrub.Quote(scrub.Clip(e.Response.Content.File, 100)))
		}
		if !e.hasAnswer() {
			continue
		}
		answer, err := e.Response.answer()
		if err != nil {
			return nil, fault.New(fault.Invalid, "entry %d of the HAR cannot be replayed: %v", i, err)
		}
		replay.add(method, e.Request, answer)
	}
	if len(replay.recorded) == 0 {
		return nil, fault.New(fault.Invalid, "the HAR has no answered request to mock")
	}
	return replay, nil
}

func (r *Replay) add(method string, sent request, answer browser.Mock) {
	asked, hasBody := sent.meaning()
	bare, _ := splitAddress(sent.URL)
	r.recorded = append(r.recorded, &recorded{
		method:  method,
		address: sent.URL,
		pattern: scrubbedMarks.ReplaceAllString(strings.ReplaceAll(bare, "*", "%2A"), "*"),
		asked:   asked.without(r.options.Ignored),
		hasBody: hasBody,
		answer:  answer,
	})
	r.bytes += len(sent.URL) + len(answer.Body)
	for name, value := range asked {
		r.bytes += len(name) + len(value)
	}
}

// Len counts the requests that it can answer.
func (r *Replay) Len() int { return len(r.recorded) }

// Bytes is about how much memory it takes.
func (r *Replay) Bytes() int { return r.bytes }

// Answer gives the answers to a repeated request in their order, and then the last one again.
func (r *Replay) Answer(request browser.MockedRequest) (browser.Mock, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	candidates := r.atSameAddress(request)
	if request.IsPreflight {
		return browser.Mock{Status: http.StatusNoContent}, len(candidates) > 0
	}

	asked := r.meaningOf(request)
	var chosen *recorded
	for _, candidate := range candidates {
		if len(candidate.differences(asked)) > 0 {
			continue
		}
		chosen = candidate
		if !candidate.isUsed {
			break
		}
	}
	if chosen == nil {
		return browser.Mock{}, false
	}
	chosen.isUsed = true
	return chosen.answer, true
}

func (r *Replay) meaningOf(request browser.MockedRequest) meaning {
	return meaningOf(request.URL, request.ContentType, request.Body).without(r.options.Ignored)
}

// atSameAddress gives the entries with a request's method, and its address up to the query.
func (r *Replay) atSameAddress(request browser.MockedRequest) []*recorded {
	bare, _ := splitAddress(request.URL)
	var found []*recorded
	for _, candidate := range r.recorded {
		if candidate.method == request.Method && candidate.isAt(bare) {
			found = append(found, candidate)
		}
	}
	return found
}

func (e *recorded) isAt(bare string) bool {
	// What was scrubbed is a part of one segment, and never stands for more of the path.
	if strings.Count(e.pattern, "/") != strings.Count(bare, "/") {
		return false
	}
	return match.WholeAddress(e.pattern, bare)
}

func (e *recorded) differences(asked meaning) []string {
	names := asked.differences(e.asked)
	if e.hasBody {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, "?") })
}

// Miss notes a request that nothing has answered, and says whether it is to fail.
func (r *Replay) Miss(request browser.MockedRequest) bool {
	isRead := slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, request.Method)
	abort := r.options.Unmatched == Abort || r.options.Unmatched != ToServer && !isRead
	// The browser asks for the icon by itself, and a preflight that is let through is followed by its request.
	if strings.HasSuffix(request.URL, "/favicon.ico") || request.IsPreflight && !abort {
		return abort
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.misses) < maxMisses || abort && len(r.misses) < 2*maxMisses {
		r.misses = append(
			r.misses,
			Miss{Method: request.Method, URL: request.URL, Aborted: abort, Nearest: r.nearest(request)},
		)
	}
	return abort
}

// nearest is the entry at the same address with the fewest differences, or else one with the same path.
func (r *Replay) nearest(request browser.MockedRequest) string {
	asked := r.meaningOf(request)
	differences := map[*recorded][]string{}
	candidates := r.atSameAddress(request)
	for _, candidate := range candidates {
		differences[candidate] = candidate.differences(asked)
	}
	if len(candidates) > 0 {
		best := slices.MinFunc(
			candidates,
			func(a, b *recorded) int { return len(differences[a]) - len(differences[b]) },
		)
		return best.String() + ", which differs in " + listOf(differences[best])
	}

	for _, candidate := range r.recorded {
		if pathOf(candidate.address) == pathOf(request.URL) {
			return candidate.String()
		}
	}
	return ""
}

func (e *recorded) String() string { return e.method + " " + scrub.Line(e.address, 200) }

func pathOf(address string) string {
	bare, _ := splitAddress(address)
	_, afterScheme, _ := strings.Cut(bare, "://")
	_, path, _ := strings.Cut(afterScheme, "/")
	return path
}

// listOf names a few fields, as ignore_params takes them.
func listOf(fields []string) string {
	names := map[string]bool{}
	for _, field := range fields {
		names[scrub.Line(lastName(field), 40)] = true
	}
	sorted := slices.Sorted(maps.Keys(names))
	if len(sorted) > maxNamedDifferences {
		sorted = append(sorted[:maxNamedDifferences], "more")
	}
	return strings.Join(sorted, ", ")
}

// TakeMisses gives the misses since its last call.
func (r *Replay) TakeMisses() []Miss {
	r.mu.Lock()
	defer r.mu.Unlock()
	misses := r.misses
	r.misses = nil
	return misses
}
