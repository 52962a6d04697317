package audit

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/disintegration/imaging"
	"github.com/golangci/misspell"

	"sightline/internal/picture"
	"sightline/internal/scrub"
)

// prose is the text that stands directly in one element, outside code.
type prose struct {
	subject
	Text string `json:"text"`
	Lang string `json:"lang"`
}

var (
	placeholder = regexp.MustCompile(`\[object \w+\]|\{\{\s*[\w.$]+\s*\}\}|\$\{[\w.]+\}|Invalid Date`)
	// These are words too, so they count only where a value would stand, and not inside a sentence about them.
	missingValue = regexp.MustCompile(`(?:^|[\s$€£:(#])(undefined|NaN)(?:$|[\s%!.,)]|px)`)
	aboutValues  = regexp.MustCompile(`\b(?:and|or|not|the|an?) (?:undefined|NaN) `)
	word         = regexp.MustCompile(`[^\s"“”(),;:!?]+`)
	english      = regexp.MustCompile(`(?i)\b(the|and|of|to|is|you|your|for|with|this|that|are|we|our|it|be|will|have|has|from|not)\b`)
)

var corrections = sync.OnceValue(func() map[string]string {
	known := make(map[string]string, len(misspell.DictMain)/2)
	for pair := range slices.Chunk(misspell.DictMain, 2) {
		known[pair[0]] = pair[1]
	}
	return known
})

func faultyText(_ context.Context, r *run, s *scene, _ *pixels) (issues []Issue) {
	for _, text := range s.Texts {
		issues = append(issues, r.proofread(text)...)
	}
	return issues
}

func (r *run) proofread(text prose) (issues []Issue) {
	words := word.FindAllString(text.Text, -1)
	leaked := placeholder.FindString(text.Text)
	if found := missingValue.FindStringSubmatch(text.Text); found != nil && len(words) <= 6 && !aboutValues.MatchString(text.Text) {
		leaked = found[1]
	}
	if leaked != "" && !r.ignoresWord(leaked) {
		issue := text.issue("error_text", "error", scrub.Quote(leaked)+" is on show in {it}")
		issue.cause = fmt.Sprint("leak", leaked, text.Box.X, text.Box.Width)
		issues = append(issues, issue)
	}
	// A passage with none of the commonest English words is in another language, whatever the page declares.
	if lang := strings.ToLower(text.Lang); lang != "" && !strings.HasPrefix(lang, "en") || len(words) > 7 && !english.MatchString(text.Text) || !r.wants("typo") {
		return issues
	}
	for i, written := range words {
		bare := strings.TrimSuffix(written, ".")
		// Inside a sentence, a capital marks a name. A heading may have them throughout.
		isName := i > 0 && unicode.IsUpper(rune(written[0])) && !strings.HasSuffix(words[i-1], ".") && slices.ContainsFunc(words, func(w string) bool { return len(w) > 3 && unicode.IsLower(rune(w[0])) })
		if right, wrong := corrections()[strings.ToLower(bare)]; wrong && !isName && !r.ignoresWord(bare) {
			issue := text.issue("typo", "warning", fmt.Sprintf("%s in {it} may be a misspelling of %s", scrub.Quote(bare), scrub.Quote(right)))
			issue.cause = "typo " + right
			issues = append(issues, issue)
		}
	}
	return issues
}

const mostRead = 6

// textInPictures has Tesseract read the larger images and canvases, where it is installed.
func textInPictures(ctx context.Context, r *run, s *scene, px *pixels) (issues []Issue) {
	tesseract, err := exec.LookPath("tesseract")
	if err != nil || !r.wants("typo") && !r.wants("error_text") {
		return nil
	}
	if !slices.Contains(r.report.Capabilities, "ocr") {
		r.report.Capabilities = append(r.report.Capabilities, "ocr")
	}
	legible := slices.DeleteFunc(slices.Clone(s.Pictures), func(f figure) bool {
		return f.Tag != "img" && f.Tag != "canvas" || f.Broken || f.Box.Width < 150 || f.Box.Height < 30 || f.Box.Width < 1.3*f.Box.Height && f.Tag == "img"
	})
	for _, shown := range legible[:min(len(legible), mostRead)] {
		img, err := r.capture(ctx, s, shown.Box, "png")
		if px.err != nil || err != nil {
			continue
		}
		cmd := exec.CommandContext(ctx, tesseract, "stdin", "stdout", "--psm", "11", "tsv")
		cmd.Stdin, cmd.Env = bytes.NewReader(picture.PNG(imaging.Grayscale(img)).Data), append(os.Environ(), "OMP_THREAD_LIMIT=1")
		table, _ := cmd.Output()
		var sure []string
		for row := range strings.Lines(string(table)) {
			if cells := strings.Split(strings.TrimSpace(row), "\t"); len(cells) == 12 {
				if confidence, _ := strconv.ParseFloat(cells[10], 64); confidence >= 80 {
					sure = append(sure, cells[11])
				}
			}
		}
		for _, issue := range r.proofread(prose{subject: shown.subject, Text: strings.Join(sure, " ")}) {
			issue.Source, issue.Confidence = "ocr", "medium"
			issues = append(issues, issue)
		}
	}
	return issues
}
