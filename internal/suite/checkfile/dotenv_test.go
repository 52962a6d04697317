package checkfile

import (
	"maps"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

const awkwardDotenv = `# a comment
A="ab\cd"
B='two\nlines' # kept as it is
C= # empty
my-key=1
export D = spaced out  # and a note
E="first
second\nthird"
F=$HOME${A}
G=a#b
H="a#b" after
` + "I=`it's \"quoted\"`\nJ=\nA2==x\n"

func TestADotenvIsReadAsNodeReadsIt(t *testing.T) {
	node := exec.Command("node", "-p", `JSON.stringify(util.parseEnv(fs.readFileSync(0, "utf8")))`)
	node.Stdin = strings.NewReader(awkwardDotenv)
	printed, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want map[string]string
	if err := json.Unmarshal(printed, &want); err != nil {
		t.Fatal(err)
	}

	if got := parseDotenv(".env", awkwardDotenv); got.err != nil || !maps.Equal(got.values, want) {
		t.Errorf("got  %q, %v\nwant %q", got.values, got.err, want)
	}
}

func FuzzParseDotenv(f *testing.F) {
	f.Add(awkwardDotenv)
	f.Add("A=\"open\nSECRET")
	f.Fuzz(func(t *testing.T, text string) {
		env := parseDotenv(".env", text)
		if _, found := env.values[""]; found {
			t.Fatal("a variable has no name")
		}
		if env.err != nil && strings.Contains(env.err.Error(), "SECRET") {
			t.Fatal(env.err)
		}
	})
}
