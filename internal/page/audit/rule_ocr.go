package audit

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"sightline/internal/base/child"
)

const (
	maxPicturesRead = 6
	// minCertainty is out of Tesseract's 100.
	minCertainty = 80

	// The columns of Tesseract's table.
	certaintyColumn = 10
	wordColumn      = 11
)

func init() { addRule(80, textInPictures) }

// textInPictures has Tesseract read the larger images and canvases, where it is installed.
func textInPictures(ctx context.Context, r *run, found evidence) ([]Issue, error) {
	tesseract, installed := findTesseract()
	wanted := r.wants("typo") || r.wants("error_text")
	if !installed || !wanted {
		return nil, nil
	}
	legible := slices.DeleteFunc(
		slices.Clone(found.Pictures),
		func(f figure) bool { return !f.mayHoldText(found.metrics) },
	)
	if len(legible) > maxPicturesRead {
		legible = legible[:maxPicturesRead]
		r.note(fmt.Sprintf("only the first %d pictures were read for text", maxPicturesRead))
	}

	var issues []Issue
	for _, shown := range legible {
		png, err := r.capture(ctx, shown.Box.Intersect(found.page()), "png")
		if err != nil {
			return nil, err
		}
		text, err := readPicture(ctx, tesseract, png)
		if err != nil {
			r.note("the text in pictures was not read, since tesseract failed; see whether it has its English data")
			return issues, ctx.Err()
		}
		for _, issue := range r.proofread(prose{subject: shown.subject, Text: text}) {
			issue.Source = "ocr"
			issue.Confidence = "medium"
			issues = append(issues, issue)
		}
	}

	if !slices.Contains(r.report.Capabilities, "ocr") {
		r.report.Capabilities = append(r.report.Capabilities, "ocr")
	}
	return issues, nil
}

func findTesseract() (path string, installed bool) {
	path, err := exec.LookPath("tesseract")
	return path, err == nil
}

func (f figure) mayHoldText(within metrics) bool {
	shown := f.Box.Intersect(within.page())
	if f.Broken || f.Pane != nil || f.ignores("all") {
		return false
	}
	if shown.Width < 150 || shown.Height < 30 {
		return false
	}
	// An image that is not wide is most likely a photograph or an avatar.
	isBanner := f.Tag == "img" && f.Box.Width >= 1.3*f.Box.Height
	return isBanner || f.Tag == "canvas"
}

// readPicture returns the words in a PNG that Tesseract is sure of.
func readPicture(ctx context.Context, tesseract string, png []byte) (string, error) {
	cmd := exec.CommandContext(ctx, tesseract, "stdin", "stdout", "--psm", "11", "tsv")
	cmd.Stdin = bytes.NewReader(png)
	cmd.Env = append(child.Environment(cmd), "OMP_THREAD_LIMIT=1")
	table, err := cmd.Output()
	if err != nil {
		return "", err
	}
	return strings.Join(sureWords(string(table)), " "), nil
}

func sureWords(table string) []string {
	var words []string
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		if len(cells) != wordColumn+1 {
			continue
		}
		// The row of headings has no number.
		certainty, err := strconv.ParseFloat(cells[certaintyColumn], 64)
		if err == nil && certainty >= minCertainty {
			words = append(words, cells[wordColumn])
		}
	}
	return words
}
