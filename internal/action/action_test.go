package action

import (
	"strings"
	"testing"

	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
)

func TestEachActionHasANameAndARouteOfItsOwn(t *testing.T) {
	taken := map[string]bool{}
	for _, a := range Catalogue() {
		for _, key := range []string{a.Name, a.Method + " " + a.Path} {
			if taken[key] {
				t.Errorf("%s is there twice", key)
			}
			taken[key] = true
		}
		if a.Summary == "" || a.PageTime <= 0 {
			t.Errorf("%s lacks its summary or its time", a.Name)
		}
	}
}

const secret = "tulip-harbour-91"

func knowingSecret() *scrub.Scrubber {
	secrets := &scrub.Secrets{}
	secrets.Declare(secret)
	return scrub.NewScrubber(secrets)
}

// forgetful is a result whose author gave no thought to secrets.
type forgetful struct {
	Nested map[string][]string `json:"nested"`
}

func (forgetful) Text() string { return "it holds " + secret }

func TestAnyFieldOfAReplyIsScrubbed(t *testing.T) {
	result := forgetful{Nested: map[string][]string{"rows": {"http://a.test/?p=" + secret}}}
	reply, err := replyOf(result, knowingSecret())
	if err != nil {
		t.Fatal(err)
	}
	if both := reply.Text + string(reply.JSON); strings.Contains(both, secret) || !strings.Contains(both, "a.test") {
		t.Errorf("the reply is %s", both)
	}
}

func TestAFilesRemarksAreScrubbedInACopy(t *testing.T) {
	cached := File{Notes: []string{secret}, Incomplete: incomplete.List{secret}, PageError: secret}
	reply, err := replyOf(cached, knowingSecret())
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(reply.Text, secret) || strings.Count(reply.Text, scrub.Hidden) != 3 {
		t.Errorf("the text is %q", reply.Text)
	}
	if cached.Notes[0] != secret {
		t.Error("the cached file was changed")
	}
}

func TestAFailureIsScrubbedWithWhatRanBeforeIt(t *testing.T) {
	failure := fault.Error{Code: fault.NotFound, Message: "no " + secret, Progress: forgetful{}}
	scrubbed := scrubbedFailure(failure, knowingSecret())
	if both := scrubbed.Message + scrubbed.Progress.Text(); both != "no (hidden)it holds (hidden)" {
		t.Errorf("the failure says %q", both)
	}
}

func TestAQuestionIsKeptToItsLimits(t *testing.T) {
	cases := []struct {
		in   asking
		fits bool
	}{
		{asking{Question: "Which?", Choices: []string{"This"}, TimeoutSeconds: 600}, true},
		{asking{}, false},
		{asking{Question: strings.Repeat("x", 2001)}, false},
		{asking{Question: "Which?", Choices: []string{""}}, false},
		{asking{Question: "Which?", Choices: strings.Split("123456789", "")}, false},
		{asking{Question: "Which?", TimeoutSeconds: -1}, false},
	}
	for i, c := range cases {
		if err := c.in.check(); (err == nil) != c.fits {
			t.Errorf("case %d gives %v", i, err)
		}
	}
}
