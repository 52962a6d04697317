// Command edits measures compare on a real site. It changes one declaration of the site's styles at a time,
// keeps the changes that a screenshot shows, and counts how often the first cause is that line.
//
// It writes to the site's files, and puts each back. Give it a copy.
package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/api"
)

var (
	page    = flag.String("page", "", "The address or the absolute path of the page")
	root    = flag.String("root", "", "The project's folder")
	files   = flag.String("files", `\.s?css$`, "A pattern for the paths of the files to edit")
	build   = flag.String("build", "", "A command to run in the project after each edit")
	count   = flag.Int("count", 40, "How many visible changes to make")
	reloads = flag.Int("reloads", 10, "How many unchanged reloads to compare")
	seed    = flag.Uint64("seed", 1, "Chooses the declarations")
)

type comparison struct {
	Same    bool   `json:"same"`
	Text    string `json:"text"`
	Changes []struct {
		File string `json:"file"`
		Line int    `json:"line"`
	} `json:"changes"`
}

// site makes calls until one fails.
type site struct {
	call func(action string, input map[string]any) api.Reply
	err  error
}

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	server, err := api.Start(ctx, api.Options{})
	if err != nil {
		return err
	}
	defer server.Close()

	s := &site{}
	s.call = func(action string, input map[string]any) (reply api.Reply) {
		if s.err == nil {
			reply, s.err = server.Call(ctx, action, "site", input)
		}
		return reply
	}

	field := "url"
	if filepath.IsAbs(*page) {
		field = "file_path"
	}
	s.call("open", map[string]any{field: *page, "project_root": *root})
	s.reload()
	s.call("remember", nil)

	steady := 0
	for range *reloads {
		s.reload()
		if s.compare().Same {
			steady++
		} else {
			fmt.Println("an unchanged reload differs:", s.compare().Text)
		}
	}

	made, right, missed := s.edit()
	fmt.Printf(
		"%d of %d visible changes have their line first; %d were called same; %d of %d unchanged reloads were same\n",
		right,
		made,
		missed,
		steady,
		*reloads,
	)
	return s.err
}

func (s *site) reload() {
	if *build != "" && s.err == nil {
		command := exec.Command("sh", "-c", *build)
		command.Dir = *root
		_ = command.Run() // an edit that does not compile shows no change
	}
	time.Sleep(150 * time.Millisecond) // a dev server must notice the file
	s.call("navigate", map[string]any{"history": "reload"})
}

func (s *site) compare() (c comparison) {
	_ = json.Unmarshal(s.call("compare", nil).JSON, &c)
	return c
}

// picture is the judge of what is visible. It shares no code with compare but the taking of the picture.
func (s *site) picture() []byte {
	// After an edit, the browser may reload a page at another scroll position.
	ready := `scrollTo({ top: 0, behavior: "instant" }), document.fonts.ready.then(() => 0)`
	s.call("steps", map[string]any{"steps": []map[string]any{{"action": "evaluate", "expression": ready}}})
	still := "*, ::before, ::after { animation: none !important; transition: none !important; caret-color: transparent !important }"
	file := s.call("screenshot", map[string]any{"full_page": true, "format": "png", "css": still}).File
	if file != nil {
		return file.Data
	}
	return nil
}

func (s *site) edit() (made, right, missed int) {
	all := s.shuffledDeclarations()
	unchanged := s.picture()
	differs := func() bool { return !bytes.Equal(s.picture(), unchanged) }

	for _, d := range all {
		if made == *count || s.err != nil {
			break
		}
		undo := d.apply()
		s.reload()
		compared := s.compare()
		// A difference must show in two pictures, so that one caught in a transition does not count.
		showedOnce := differs()
		isVisible := showedOnce && differs()
		undo()
		if !isVisible {
			continue
		}

		made++
		if compared.Same {
			missed++
		}
		if compared.leadsWith(d) {
			right++
			continue
		}
		indented := strings.ReplaceAll(compared.Text, "\n", "\n  ")
		fmt.Printf("%s:%d %s\n  %.600s\n", d.path, d.line, strings.TrimSpace(d.changed), indented)
	}
	return made, right, missed
}

func (c comparison) leadsWith(d declaration) bool {
	return len(c.Changes) > 0 && c.Changes[0].Line == d.line && strings.HasSuffix(d.path, "/"+c.Changes[0].File)
}

func (s *site) shuffledDeclarations() []declaration {
	const listClasses = `[...document.querySelectorAll("[class]")].map((e) => e.classList.value).join(" ")`
	var classes struct {
		Value string `json:"value"`
	}
	reply := s.call("evaluate", map[string]any{"expression": listClasses})
	if s.err == nil {
		s.err = json.Unmarshal(reply.JSON, &classes)
	}

	all, err := declarations(*root, regexp.MustCompile(*files), classes.Value)
	s.err = cmp.Or(s.err, err)
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}
