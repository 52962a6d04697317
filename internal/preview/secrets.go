package preview

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/session"
)

func errSecret(what string) *fault.Error {
	const refusal = "whoever sees a signed address can read its request, so it takes no %s; " +
		"send such a request to POST /v1/screenshot"
	return fault.New(fault.Invalid, refusal, what)
}

// RefuseSecrets finds what must not stand in a signed address, as far as that can be told without its page.
// written is the request's JSON.
func (r Request) RefuseSecrets(written []byte) error {
	hasLogin := r.Headers != nil || r.Cookies != nil || r.StorageState != nil || r.HTTPCredentials != nil
	if hasLogin || holdsCredential(r.URL) {
		return errSecret("headers, cookies, storage_state or credentials")
	}

	var request struct {
		Steps []jsontext.Value `json:"steps"`
	}
	if err := json.Unmarshal(written, &request, jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	for i, step := range r.Steps {
		text := string(request.Steps[i])
		if scrub.Body(text) != text || givesSecret(step) {
			return errSecret("step with a password, a cookie, a token or another secret").AtStep(i)
		}
	}
	return nil
}

func holdsCredential(address string) bool {
	parsed, err := url.Parse(address)
	hasUser := err == nil && parsed.User != nil
	return hasUser || scrub.Credentials(address) != address
}

func givesSecret(step drive.Step) bool {
	switch action := step.Action.(type) {
	case *drive.NavigateStep:
		return holdsCredential(action.URL)
	case *drive.TypeStep:
		return scrub.IsCredentialName(action.Target)
	case *drive.StoreStep:
		setsCookie := slices.ContainsFunc(slices.Collect(maps.Values(action.Cookies)), isSet)
		return setsCookie || storesSecret(action.LocalStorage) || storesSecret(action.SessionStorage)
	}
	return false
}

func isSet(value *string) bool { return value != nil }

func storesSecret(items map[string]*string) bool {
	for key, value := range items {
		if isSet(value) && (scrub.IsCredentialHeader(key) || scrub.LooksGenerated(*value)) {
			return true
		}
	}
	return false
}

func isTyping(step drive.Step) bool {
	_, types := step.Action.(*drive.TypeStep)
	return types
}

// Types reports a request with a step that types. Only its page can tell whether that is into a password's field.
func (r Request) Types() bool { return slices.ContainsFunc(r.Steps, isTyping) }

// RefuseTypedSecrets runs a request's steps in a blank session, as far as the last one that types.
func RefuseTypedSecrets(ctx context.Context, turn *session.Turn, r Request) error {
	v := visit{Request: r, turn: turn, script: turn.Driver.NewScript()}
	if _, err := v.open(ctx); err != nil {
		return err
	}
	for i, step := range r.Steps {
		if !slices.ContainsFunc(r.Steps[i:], isTyping) {
			break
		}
		result, err := v.script.Run(ctx, step)
		if err != nil {
			return fault.From(err).AtStep(i)
		}
		if result.EnteredSecret() {
			return errSecret("step that types into the field of a password, a code or a card").AtStep(i)
		}
	}
	return nil
}
