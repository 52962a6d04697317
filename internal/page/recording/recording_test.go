package recording

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

func journalOf(entries ...Entry) *Journal { return &Journal{entries: entries} }

func typing(text string) Entry { return Entry{Step: Step{Action: "type", Target: "#a", Text: &text}} }

func TestTheYAMLSaysWhatTheJSONSays(t *testing.T) {
	tricky := rapid.SampledFrom(
		[]string{"", "no", "null", "007", "1e3", "a: b", "- a", "it's", "a #b", "~", " a", "a\nb", "\ufeff"},
	)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(tricky, rapid.String()).Draw(t, "text")
		recording, err := journalOf(typing(text)).Record(Session{Secrets: &scrub.Secrets{}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		var fromYAML, fromJSON map[string]any
		if err := yaml.Unmarshal([]byte(recording.Text()), &fromYAML); err != nil {
			t.Fatalf("%v in:\n%s", err, recording.Text())
		}
		if err := json.Unmarshal(recording.Check, &fromJSON); err != nil || !reflect.DeepEqual(fromYAML, fromJSON) {
			t.Fatalf("%s is not %s: %v", recording.Text(), recording.Check, err)
		}
		if lines := strings.Count(recording.Text(), "\n"); lines != 1 {
			t.Fatalf("the step is not on one line:\n%s", recording.Text())
		}
	})
}

func TestEverySecretOfARecordingIsAVariable(t *testing.T) {
	secrets := &scrub.Secrets{}
	secrets.Add("open sesame")
	password := typing("open sesame")
	password.SecretField = "Password"
	session := Session{
		Secrets: secrets,
		Console: []browser.ConsoleEntry{{Uncaught: true, Text: "Error: bad word open sesame"}},
	}
	recording, err := journalOf(
		navigationTo("http://a.test/?access_token=abc&tab=2"),
		password,
		typing("${HOME} open sesame"),
		navigationTo("http://a.test/next?access_token=abc"),
		navigationTo("http://ada:pw@b.test/"),
	).Record(session, nil)
	if err != nil {
		t.Fatal(err)
	}

	const want = `url: 'http://a.test/?access_token=${ACCESS_TOKEN}&tab=2'
allow_exceptions: ['Error: bad word']
steps:
  - {action: type, target: '#a', text: '${PASSWORD}'}
  - {action: type, target: '#a', text: '$${HOME} ${PASSWORD}'}
  - {action: navigate, url: '/next?access_token=${ACCESS_TOKEN}'}
  - {action: navigate, url: 'http://ada:${HTTP_PASSWORD}@b.test/'}`
	if !strings.HasSuffix(recording.Text(), want) {
		t.Errorf("got:\n%s", recording.Text())
	}
	if !slices.Equal(recording.Variables, []string{"PASSWORD", "HTTP_PASSWORD", "ACCESS_TOKEN"}) {
		t.Errorf("the variables are %v", recording.Variables)
	}
	if filled := string(recording.Filled()); !strings.Contains(filled, `"${HOME} open sesame"`) {
		t.Errorf("the check to replay is %s", filled)
	}
}

func TestATrimmedRecordingBeginsWhereItsFirstStepDid(t *testing.T) {
	later := typing("b")
	later.At = "http://a.test/second"
	journal := journalOf(navigationTo("http://a.test/first"), typing("a"), later, typing("c"))
	session := Session{Secrets: &scrub.Secrets{}}

	recording, err := journal.Record(session, []int{0, 2})
	const want = "url: http://a.test/second\nsteps:\n  - {action: type, target: '#a', text: b}"
	if err != nil || recording.Text() != want {
		t.Errorf("got %v:\n%s", err, recording.Text())
	}
	if _, err := journal.Record(session, []int{3}); err == nil {
		t.Error("a step that is not there was omitted")
	}
}
