package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// stderrIsTerminal reports whether bars and colours can be drawn for a person.
func stderrIsTerminal() bool {
	return term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"
}

// progress prints a line for each job that ends, above a bar where there is a terminal to draw one in.
// A bar that cannot be drawn is no reason to end the work, so its errors are dropped.
type progress struct {
	mu    sync.Mutex
	bar   *progressbar.ProgressBar
	quiet bool
}

func newProgress(total int, quiet bool) *progress {
	bar := progressbar.NewOptions(
		total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(stderrIsTerminal()),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(30),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
	return &progress{bar: bar, quiet: quiet}
}

func (p *progress) step(lines string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.end()
	if !p.quiet {
		fmt.Println(lines)
	}
	_ = p.bar.Add(1)
}

// end takes the bar off the screen.
func (p *progress) end() {
	if p.bar.IsStarted() {
		_ = p.bar.Clear()
	}
}
