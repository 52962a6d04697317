package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress prints a line for each job that ends, above a bar where there is a terminal to draw one in.
type progress struct {
	mu    sync.Mutex
	bar   *progressbar.ProgressBar
	quiet bool
}

func newProgress(total int, quiet bool) *progress {
	visible := term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"
	return &progress{
		quiet: quiet,
		bar: progressbar.NewOptions(
			total,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetVisibility(visible),
			progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(30),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionClearOnFinish(),
		),
	}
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

func (p *progress) end() {
	if p.bar.IsStarted() {
		_ = p.bar.Clear()
	}
}
