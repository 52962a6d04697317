package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
	"sightline/internal/suite/checkfile"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "deploy/skills/*/*.md", "deploy/claude-plugin/skills/*/*.md"} {
		paths, _ := filepath.Glob(testkit.Path(pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = string(text)
		}
	}
	return pages
}

func blocks(language, page string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

var (
	invocation = regexp.MustCompile("(?m)(?:^|[`(]|=\\S+ )sightline ((?:[^`\n#|)$]|\\$\\([^)]*\\))+)")
	longFlag   = regexp.MustCompile(`(?:^| )--([a-z][a-z-]*)`)
	link       = regexp.MustCompile(`\]\(([^):#"]*)(?:#([^)]*))?\)`)
	notInSlug  = regexp.MustCompile(`[^\w\n #-]`)
)

func TestTheManualNamesOnlyWhatExists(t *testing.T) {
	root := new(app).root()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	pages := manual(t)
	for path, page := range pages {
		for _, match := range invocation.FindAllStringSubmatch(page, -1) {
			cmd, _, err := root.Find(strings.Fields(match[1]))
			if err != nil {
				t.Errorf("%s: sightline %s: %v", path, match[1], err)
				continue
			}
			cmd.InitDefaultHelpFlag()
			for _, flag := range longFlag.FindAllStringSubmatch(match[1], -1) {
				if cmd.Flag(flag[1]) == nil {
					t.Errorf("%s: %s has no --%s", path, cmd.CommandPath(), flag[1])
				}
			}
		}
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target := filepath.Join(filepath.Dir(path), match[1])
			if match[1] == "" {
				target = path
			}
			headings := strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(pages[target]), ""), " ", "-")
			if _, err := os.Stat(
				target,
			); err != nil ||
				match[2] != "" && !strings.Contains(headings, "#-"+match[2]+"\n") {
				t.Errorf("%s: the link %s leads nowhere", path, match[0])
			}
		}
		for _, example := range blocks("yaml", page) {
			file := filepath.Join(t.TempDir(), "example.yaml")
			_ = os.WriteFile(file, []byte(example), 0o600)
			if _, err := checkfile.Load(
				[]string{file},
				checkfile.Options{
					BaseURL: "http://localhost",
					Getenv:  func(string) (string, bool) { return "x", true },
				},
			); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

// Every example on the demo app is run as it is written, but for the service's port.
func TestTheManualsExamplesRun(t *testing.T) {
	cli, ran := testkit.NewCLI(t), 0
	if err := os.CopyFS(filepath.Join(cli.Dir, "checks"), os.DirFS(testkit.Path("checks"))); err != nil {
		t.Fatal(err)
	}
	for path, page := range manual(t) {
		for _, script := range blocks("sh", page) {
			if !strings.Contains(script, "$(sightline demo)") {
				continue
			}
			shell := exec.Command(
				"sh",
				"-ec",
				strings.ReplaceAll(script, "127.0.0.1:4870", cli.Listen)+"\nsightline close || true",
			)
			shell.Dir, shell.Env = cli.Dir, append(
				cli.Env,
				"PATH="+filepath.Dir(cli.Binary)+string(os.PathListSeparator)+os.Getenv("PATH"),
			)
			if output, err := shell.CombinedOutput(); err != nil {
				t.Errorf("%s:\n%s%v:\n%s", path, script, err, output)
			}
			ran++
		}
	}
	if ran == 0 {
		t.Fatal("no example was found")
	}
}
