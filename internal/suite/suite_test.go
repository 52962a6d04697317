package suite

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightline/internal/base/userfile"
	"sightline/internal/check"
	"sightline/internal/suite/checkfile"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := userfile.Write(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func namesOf(checks []*checkfile.Check) string {
	var names []string
	for _, c := range checks {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

func TestChoosingChecks(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "shop.yaml", strings.Repeat("\n", 20))
	all := []*checkfile.Check{
		{Name: "Order a loaf", File: "shop.yaml", Line: 3, Tags: []string{"smoke"}},
		{Name: "Order a cake", File: "shop.yaml", Line: 10, Tags: []string{"smoke", "slow"}},
		{Name: "Sign in", File: "account/login.yaml", Line: 1},
	}
	here := []string{"."}
	for _, c := range []struct {
		choice Choice
		want   string
	}{
		{Choice{Paths: []string{"account"}}, "Sign in"},
		{Choice{Paths: []string{"shop.yaml:1"}}, "Order a loaf"},
		{Choice{Paths: []string{"shop.yaml:12:5"}}, "Order a cake"},
		{Choice{Paths: here, Names: []string{"order*CAKE"}}, "Order a cake"},
		{Choice{Paths: here, Tags: []string{"@Smoke"}, SkipTags: []string{"slow"}}, "Order a loaf"},
		{Choice{Paths: []string{"shop.yaml:99"}}, "shop.yaml:99 is no line of a check file"},
		{Choice{Paths: here, Tags: []string{"smok"}}, `no check has the tag "smok"; the tags are [slow, smoke]`},
	} {
		chosen, err := c.choice.Of(all)
		got := namesOf(chosen)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%+v gives %s", c.choice, got)
		}
	}
}

func TestShardsHoldEachCheckOnce(t *testing.T) {
	checks := []*checkfile.Check{{Name: "a"}, {Name: "b"}, {Name: "c"}}
	for written, want := range map[string]string{"1/2": "a, c", "2/2": "b", "": "a, b, c"} {
		if own, err := Shard(checks, written); err != nil || namesOf(own) != want {
			t.Errorf("%q gives %s, %v", written, namesOf(own), err)
		}
	}
	for _, written := range []string{"0/2", "3/2", "2", "1/2/3", "4/4"} {
		if _, err := Shard(checks, written); err == nil {
			t.Errorf("%q was taken", written)
		}
	}
}

func TestAShellReadsACommandLineAsItWasMeant(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching("[a é'\"$`\\\\!;*#~&()-]{0,6}").Draw(t, "word")
		printed, err := exec.Command("sh", "-c", commandLine([]string{"printf", "[%s]", word})).Output()
		if err != nil || string(printed) != "["+word+"]" {
			t.Fatalf("%q arrives as %s, %v", word, printed, err)
		}
	})
}

func TestABaselineThatCannotBeWrittenKeepsItsRendering(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "home.png/in-the-way", "")
	write(t, "home"+check.RenderingSuffix, "old")
	if err := writeBaseline("home.png", &check.Comparison{Actual: []byte("new")}); err == nil {
		t.Fatal("a folder was replaced")
	}
	if _, err := os.Stat("home" + check.RenderingSuffix); err != nil {
		t.Error(err)
	}
}

func TestAWatcherNamesWhatHasChanged(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "src/kept.css", "a")
	write(t, "src/removed.css", "a")
	watcher := Watcher{Ignored: []string{"src/report"}}
	watcher.Add("src")

	for _, path := range []string{"src/added.css", "src/report/index.html", "src/.swap", "src/node_modules/a.js"} {
		write(t, path, "b")
	}
	os.Remove("src/removed.css")
	want := []string{filepath.FromSlash("src/added.css"), filepath.FromSlash("src/removed.css")}
	if changed := watcher.Wait(t.Context()); !slices.Equal(changed, want) {
		t.Errorf("changed: %q", changed)
	}
}
