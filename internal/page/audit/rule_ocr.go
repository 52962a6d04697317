package audit

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

func init() { addRule(80, textInPictures) }

const maxRead, minCertainty = 6, 80

// textInPictures has Tesseract read the larger images and canvases, where it is installed.
func textInPictures(ctx context.Context, r *run, s *scene, _ *pixels) (issues []Issue) {
	tesseract, err := exec.LookPath("tesseract")
	if err != nil || !r.wants("typo") && !r.wants("error_text") {
		return nil
	}
	legible := slices.DeleteFunc(slices.Clone(s.Pictures), func(f figure) bool {
		return f.Tag != "img" && f.Tag != "canvas" || f.Broken || f.outOfView || f.ignores("all") ||
			f.Box.Width < 150 || f.Box.Height < 30 || f.Box.Width < 1.3*f.Box.Height && f.Tag == "img"
	})
	if len(legible) > maxRead {
		legible = legible[:maxRead]
		r.note("only the first " + strconv.Itoa(maxRead) + " pictures were read for text")
	}
	for _, shown := range legible {
		data, err := r.capture(ctx, s, shown.Box, "png")
		if err != nil {
			continue
		}
		text, err := read(ctx, tesseract, data)
		if err != nil {
			r.note("the text in pictures was not read, since tesseract failed; see whether it has its English data")
			return issues
		}
		for _, issue := range r.proofread(prose{subject: shown.subject, Text: text}) {
			issue.Source, issue.Confidence = "ocr", "medium"
			issues = append(issues, issue)
		}
	}
	if !slices.Contains(r.report.Capabilities, "ocr") {
		r.report.Capabilities = append(r.report.Capabilities, "ocr")
	}
	return issues
}

// read returns the words in a PNG that Tesseract is sure of.
func read(ctx context.Context, tesseract string, png []byte) (string, error) {
	cmd := exec.CommandContext(ctx, tesseract, "stdin", "stdout", "--psm", "11", "tsv")
	cmd.Stdin = bytes.NewReader(png)
	cmd.Env = append(
		slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "SIGHTLINE_") }),
		"OMP_THREAD_LIMIT=1",
	)
	table, err := cmd.Output()
	var sure []string
	for row := range strings.Lines(string(table)) {
		if cells := strings.Split(strings.TrimSpace(row), "\t"); len(cells) == 12 {
			if certainty, _ := strconv.ParseFloat(cells[10], 64); certainty >= minCertainty {
				sure = append(sure, cells[11])
			}
		}
	}
	return strings.Join(sure, " "), err
}
