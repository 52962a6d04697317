package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The two builds of Chromium. Every row but the start is run on the first.
const (
	chromium      = "chromium"
	headlessShell = "chromium-headless-shell"
)

// arena is what all tools share: the pages, the browsers, and a temporary folder for their homes.
type arena struct {
	*site
	folder string
	// root is the checkout.
	root string
	// browser is the build that the rows are run on.
	browser string
	// transcript gets every call and reply.
	transcript io.Writer
}

func newArena(ctx context.Context, browser string) (*arena, error) {
	module, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return nil, fmt.Errorf("the race must be run in the checkout: %w", err)
	}
	folder, err := os.MkdirTemp("", "race")
	if err != nil {
		return nil, err
	}
	return &arena{
		site:       newSite(),
		folder:     folder,
		root:       filepath.Dir(strings.TrimSpace(string(module))),
		browser:    browser,
		transcript: io.Discard,
	}, nil
}

func (a *arena) close() {
	a.CloseClientConnections()
	a.Close()
	os.RemoveAll(a.folder)
}

// build makes Sightline as a release is made, and returns its path.
func (a *arena) build(ctx context.Context) (string, error) {
	path := filepath.Join(a.folder, "sightline")
	cmd := exec.CommandContext(ctx, "go", "build", "-o", path, "./cmd/sightline")
	cmd.Dir = a.root
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building Sightline: %w\n%s", err, output)
	}
	return path, nil
}

// launcher writes a script that starts a browser with the same few flags, whichever tool runs it:
// nothing but loopback can be reached, and there is no sandbox, which some tools could not use as root.
func (a *arena) launcher(browser, home string) (string, error) {
	installed, err := exec.LookPath(browser)
	if err != nil {
		return "", fmt.Errorf("%w; run sh bench/prepare.sh", err)
	}
	const flags = `--no-sandbox --disable-background-networking --disable-component-update ` +
		`'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'`
	path := filepath.Join(home, filepath.Base(browser))
	return path, os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nexec '%s' %s \"$@\"\n", installed, flags), 0o700)
}

// module is the path of a file of one of the peers' packages.
func (a *arena) module(path string) string {
	return filepath.Join(a.root, "bench", "node_modules", path)
}

// node is the one that prepare.sh installed, or else the one on the PATH.
func node() string {
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	installed, _ := exec.LookPath(filepath.Join(cache, "sightline-dev", "node", "bin", "node"))
	return cmp.Or(installed, "node")
}
