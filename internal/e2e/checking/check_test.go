package checking

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

const signIn = `name: Sign in
url: /login
steps:
  - {action: type, target: 'textbox "Email"', text: a@b.test}
  - {action: type, target: 'textbox "Password"', text: ${PASSWORD}}
  - {action: click, target: 'button "Sign in"'}
  - {action: expect, text: Welcome}
`

func TestTheDemoAppPassesItsChecks(t *testing.T) {
	t.Parallel()
	cli, address := testkit.NewCLI(t), testkit.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	start := fmt.Sprintf(
		"echo $SIGHTLINE_TOKEN >token; exec '%s' --servedir='%s' --serve=%s",
		testkit.Path("node_modules/.bin/esbuild"),
		testkit.Path("internal/action/demo/app"),
		address,
	)
	cli.Run("check", testkit.Path("checks"), "--start", start, "--base-url", "127.0.0.1:"+port).
		Exits(0).
		Has("4 passed, 0 failed", "[768x1024]")
	for _, left := range []string{address, cli.Listen} {
		if conn, err := net.Dial("tcp", left); err == nil {
			t.Fatalf("%s still answers", conn.RemoteAddr())
		}
	}
	if token := read(t, cli.Dir, "token"); token != "\n" {
		t.Fatalf("the app was given the token %q", token)
	}
	cli.Run("check", testkit.Path("checks"), "--start", "echo no such script; exit 7", "--base-url", address).
		Exits(3).
		Has("exit status 7", "no such script")
	cli.Run("check", testkit.Path("checks"), "--start", "sleep 60", "--base-url", serveShop(t).URL).
		Exits(2).
		Has("answers before --start")
}

func TestWhatFailsACheckAndWhatAllowsIt(t *testing.T) {
	t.Parallel()
	site, step := serveShop(t).URL, testkit.Step
	broken, throw, calm := step("click", "text=Broken"), step("click", "text=Throw"), step("click", "text=Calm")
	for name, c := range map[string]struct {
		check fields
		code  any
		step  any
	}{
		"a status at first":       {fields{"url": site + "/broken"}, "load_failed", nil},
		"a status later":          {fields{"steps": []fields{broken, step("navigate", "", "url", "/faults")}}, "load_failed", 0},
		"an allowed status":       {fields{"steps": []fields{broken, step("expect", "", "text", "It broke")}, "allow_status": 500}, nil, nil},
		"another status":          {fields{"steps": []fields{broken}, "allow_status": []int{404}}, "load_failed", 0},
		"an exception at the end": {fields{"steps": []fields{calm, throw}}, "script_error", 1},
		"an allowed exception":    {fields{"steps": []fields{throw}, "allow_exceptions": "late <b>"}, nil, nil},
		"one under a flood":       {fields{"steps": []fields{step("evaluate", "", "expression", "setTimeout(() => { setTimeout(() => { for (let i = 0; i < 1200; i++) console.log(i) }); null.x }), 0")}}, "script_error", 0},
		"a missing element":       {fields{"steps": []fields{step("click", "text=Nowhere")}}, "not_found", 0},
		"an optional step":        {fields{"steps": []fields{step("click", "text=Nowhere", "optional", true), calm}}, nil, nil},
		"a failed audit":          {fields{"steps": []fields{step("audit", "", "expect", []string{"#cart"})}}, "expectation_failed", 0},
		"a refused connection":    {fields{"url": "http://" + testkit.FreeAddress(t)}, "load_failed", nil},
		"a mock before the page":  {fields{"url": site + "/broken", "steps": []fields{step("mock", "", "url", "/broken", "body", "<p>Mended"), step("expect", "", "text", "Mended")}}, nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			if c.check["url"] == nil {
				c.check["url"] = site + "/faults"
			}
			testkit.Shared.Do(t, "POST", "/v1/check", c.check).
				OK().
				Is("failure.code", c.code).
				Is("failure.step", c.step).
				Is("verdict", map[bool]string{true: "pass", false: "fail"}[c.code == nil])
		})
	}
	testkit.Shared.Do(t, "POST", "/v1/check", fields{"url": site, "steps": []fields{calm, step("audit", "", "key", "a")}}).
		Fails("invalid").
		Is("error.step", 1)
}

func TestOneSignInServesEveryCheckOfAShard(t *testing.T) {
	t.Parallel()
	cli, s := testkit.NewCLI(t), serveShop(t)
	account := "url: /account\nstorage_state: ../sign-in.yaml\nviewports: [phone, 800x600]\nsteps: [{action: expect, text: 'Welcome, a@b.test'}]"
	write(t, cli.Dir, map[string]string{
		"sign-in.yaml":      signIn,
		"checks/a.yaml":     account,
		"checks/b.yaml":     account,
		"checks/fresh.json": `{"url": "/account", "allow_status": 403, "steps": [{"action": "expect", "text": "Sign in first"}]}`,
	})
	cli.Env = append(cli.Env, "PASSWORD="+password)
	remote := []string{"check", "checks", "--base-url", s.URL, "--server", testkit.Shared.URL, "--json"}
	cli.Run(remote...).
		Exits(0).
		Is("passed", 6).
		Is("checks.0.name", "Sign in").
		Is("checks.1.name", "a [375x667]").
		Lacks("storage_state")
	if n := s.signIns.Load(); n != 1 {
		t.Fatalf("signed in %d times", n)
	}
	cli.Run(append(remote, "--shard", "2/3")...).
		Exits(0).
		Is("passed", 3).
		Is("checks.1.name", "a [800x600]").
		Is("checks.2.name", "fresh")
	cli.Run(append(remote, "--shard", "6/6")...).Exits(2).Has("empty")
	cli.Env = append(cli.Env, "PASSWORD=wrong one")
	cli.Run(remote...).Exits(1).Is("failed", 1).Is("not_run", 4).Is("checks.0.line", 6)
}

func TestABaselineIsSteadyAndCatchesOneWord(t *testing.T) {
	t.Parallel()
	cli, s := testkit.NewCLI(t), serveShop(t)
	write(t, cli.Dir, map[string]string{
		"basket.yaml": "url: /lively\nviewport: 400x300\nsteps:\n  - {action: screenshot, name: home, mask: '#clock'}",
		"clock.yaml":  "url: /lively\nviewport: 400x300\nsteps: [{action: screenshot}]",
	})
	run := func(args ...string) testkit.Reply {
		return cli.Run(append([]string{"check", "--base-url", s.URL, "--server", testkit.Shared.URL}, args...)...)
	}
	run("basket.yaml").Exits(1).Has("basket.yaml:4", "no baseline", "--update")
	run(
		"basket.yaml",
		"clock.yaml",
		"--update",
	).Exits(1).
		Has("wrote "+filepath.Join("baselines", "basket", "home.png"), "keeps changing", "mask")
	first := read(t, cli.Dir, "baselines/basket/home.png")
	for range 3 {
		run("basket.yaml").Exits(0)
	}
	s.word.Store("Tatal")
	run("basket.yaml", "--report", "out").Exits(1).Has("differs from its baseline")
	report := testkit.Shared.Open(t, fields{"file_path": filepath.Join(cli.Dir, "out", "index.html")})
	report.Do("wait", fields{"target": ".stack"})
	report.Holds("[...document.images].map(i => i.naturalWidth).join()", `"400,400,400,400,400"`)
	report.Act("click", "input[type=range]")
	report.Act("press", "", "key", "End")
	report.Holds("getComputedStyle(document.querySelector('.stack .expected')).clipPath", `"inset(0px 0% 0px 0px)"`)
	report.Do("audit", fields{"widths": []int{375, 1280}}).Is("verdict", "pass")
	if read(t, cli.Dir, "baselines/basket/home.png") != first {
		t.Fatal("a failed run changed the baseline")
	}
	write(t, cli.Dir, map[string]string{"baselines/basket/home.png": first[:len(first)/2]})
	run("basket.yaml").Exits(1).Has("cannot be read")
}

func TestReportsNameTheLineAndKeepSecretsOut(t *testing.T) {
	t.Parallel()
	cli, s := testkit.NewCLI(t), serveShop(t)
	write(t, cli.Dir, map[string]string{"checks/key.yaml": `name: "Key <img src=x> & ##[error], too"
url: /echo
steps:
  - {action: type, target: 'textbox "Key"', text: ${KEY}}
  - action: expect
    text: Your key is ${OTHER}
    timeout_ms: 0
`, "checks/throws.yaml": "url: /faults\nsteps: [{action: click, target: text=Throw}]"})
	cli.Env = append(
		cli.Env,
		"KEY="+password,
		"OTHER=another-Key-77",
		"GITHUB_ACTIONS=true",
		"GITHUB_WORKSPACE="+filepath.Dir(cli.Dir),
	)
	run := cli.Run("check", "checks", "--base-url", s.URL, "--junit", "out/junit.xml", "--report", "out").
		Exits(1).
		Lacks("##[").
		Has("checks/key.yaml:5", "::error file="+filepath.Base(cli.Dir)+"/checks/key.yaml,line=5,title=Key <img src=x> & ## [error]%2C too::", "late <b>boom")
	var junit struct {
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string `xml:"name,attr"`
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(
		[]byte(read(t, cli.Dir, "out/junit.xml")),
		&junit,
	); err != nil || junit.Failures != 2 ||
		!strings.Contains(junit.Cases[0].Failure, `text "Your key is (hidden)"`) {
		t.Fatalf("%v in %+v", err, junit)
	}
	for _, text := range []string{run.Text, read(t, cli.Dir, "out/junit.xml"), read(t, cli.Dir, "out/report.json"), read(t, cli.Dir, "out/index.html")} {
		if lower := strings.ToLower(text); strings.Contains(lower, "s3cret") || strings.Contains(lower, "another-key") {
			t.Fatalf("a secret is in:\n%.3000s", text)
		}
	}
	report := testkit.Shared.Open(t, fields{"file_path": filepath.Join(cli.Dir, "out", "index.html")})
	report.Do("read", nil).Has("Key <img src=x>", "checks/key.yaml:5", "Snapshot", `info "(hidden)"`)
	report.Holds("document.images.length + performance.getEntriesByType('resource').length", "2")
	// The picture shows the sentence, with the key painted over.
	shown, _ := base64.StdEncoding.DecodeString(
		report.Do("evaluate", fields{"expression": "document.images[0].src.split(',')[1]"}).String("value"),
	)
	ocr := exec.Command("tesseract", "-", "-")
	ocr.Stdin = strings.NewReader(string(shown))
	if words, err := ocr.Output(); err != nil || !strings.Contains(string(words), "key") ||
		strings.Contains(string(words), "Horse") {
		t.Fatalf("%v; the picture reads %q", err, words)
	}
}

func TestMistakesStopARunBeforeItBegins(t *testing.T) {
	t.Parallel()
	cli, s := testkit.NewCLI(t), serveShop(t)
	write(
		t,
		cli.Dir,
		map[string]string{
			"checks/a.yaml":   signIn,
			"checks/b.yaml":   "url: /faults\nsteps:\n  - action: click\n    target: 'a[href=]'",
			"junit.xml":       "<testsuites/>",
			"empty/notes.txt": "",
		},
	)
	cli.Run("check", "checks", "--base-url", s.URL, "--junit", "junit.xml").
		Exits(2).
		Has("a.yaml:5: the variable PASSWORD is not set")
	if junit := read(t, cli.Dir, "junit.xml"); !strings.Contains(junit, `errors="1"`) {
		t.Fatal(junit)
	}
	cli.Env = append(cli.Env, "PASSWORD="+password)
	cli.Run("check", "checks", "--base-url", s.URL).Exits(2).Has(`b.yaml:4: "a[href=]" is not a target`)
	if s.signIns.Load() != 0 {
		t.Fatal("a check ran")
	}
	cli.Run("check", "empty").Exits(2).Has("no checks")
	cli.Run("check", "cheks").Exits(2).Has("no file or folder")
	cli.Run("check", "checks/a.yaml", "--base-url", s.URL, "--server", "http://"+testkit.FreeAddress(t)).Exits(3)
}

func TestTheWorkflowExampleIsValid(t *testing.T) {
	path := testkit.Path("deploy", "github", "checks.yaml")
	if _, err := os.Stat(path); err != nil {
		t.Fatal(err)
	} else if output, err := exec.Command("actionlint", path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}
