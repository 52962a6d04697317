package shot

import (
	"cmp"
	"html"
	"regexp"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// The sides of a paper, in inches.
const (
	shortestPaperSide = 1
	longestPaperSide  = 200
)

// A header and a footer are printed in the margin, and need this much of it.
const marginWithHeader = "16mm 1cm"

// Paper describes a PDF.
type Paper struct {
	Size      string `json:"paper,omitzero" jsonschema:"For a pdf: A0 to A6, letter, legal, tabloid, or a size such as 10cmx15cm. Default: the page's own, or letter."`
	Landscape bool   `json:"landscape,omitzero" jsonschema:"For a pdf: turn the paper."`
	Margin    string `json:"margin,omitzero" jsonschema:"For a pdf: one to four lengths as in CSS, such as 2cm or 1in 15mm. Default: 1cm."`
	Pages     string `json:"pages,omitzero" jsonschema:"For a pdf: the pages to keep, such as 1-3,5."`
	Header    string `json:"header,omitzero" jsonschema:"For a pdf: text above each page. It may hold {page}, {pages}, {title}, {url} and {date}."`
	Footer    string `json:"footer,omitzero" jsonschema:"For a pdf: such text below each page."`
}

var paperSizes = map[string]string{
	"a0":      "841mmx1189mm",
	"a1":      "594mmx841mm",
	"a2":      "420mmx594mm",
	"a3":      "297mmx420mm",
	"a4":      "210mmx297mm",
	"a5":      "148mmx210mm",
	"a6":      "105mmx148mm",
	"letter":  "8.5inx11in",
	"legal":   "8.5inx14in",
	"tabloid": "11inx17in",
}

var (
	unitsPerInch = map[string]float64{"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "px": 96, "": 96}
	lengthForm   = regexp.MustCompile(`^(\d{1,5}(?:\.\d+)?|\.\d+)(in|cm|mm|pt|px|)$`)
	sizeForm     = regexp.MustCompile(`^([\d.]+(?:in|cm|mm|pt|px)) ?x ?([\d.]+[a-z]+)$`)
	rangesForm   = regexp.MustCompile(`^(?:(?:\d+|\d+-\d*|-\d+)(?:,|$))*$`)
)

// Chromium fills in the elements of these classes.
var placeholders = strings.NewReplacer(
	"{page}", `<span class=pageNumber></span>`,
	"{pages}", `<span class=totalPages></span>`,
	"{title}", `<span class=title></span>`,
	"{url}", `<span class=url></span>`,
	"{date}", `<span class=date></span>`,
)

func (p Paper) printing() (browser.Printing, error) {
	printing := browser.Printing{
		Landscape: p.Landscape,
		Pages:     strings.ReplaceAll(p.Pages, " ", ""),
		Header:    headerTemplate(p.Header),
		Footer:    headerTemplate(p.Footer),
	}
	if !rangesForm.MatchString(printing.Pages) {
		return printing, invalid("pages must be numbers and ranges, such as 1-3,5")
	}

	var err error
	printing.Width, printing.Height, err = parsePaperSize(p.Size)
	if err != nil {
		return printing, err
	}

	margin := p.Margin
	if p.Header != "" || p.Footer != "" {
		margin = cmp.Or(margin, marginWithHeader)
	}
	printing.Margins, err = parseMargins(margin)
	return printing, err
}

// parsePaperSize gives inches, or zeros if no size is written.
func parsePaperSize(written string) (width, height float64, err error) {
	name := strings.ToLower(strings.TrimSpace(written))
	if name == "" {
		return 0, 0, nil
	}
	errNoPaper := invalid(
		"%s is no paper; use A0 to A6, letter, legal, tabloid, or a size from 1 to 200 inches such as 10cmx15cm",
		scrub.Quote(written),
	)

	parts := sizeForm.FindStringSubmatch(cmp.Or(paperSizes[name], name))
	if parts == nil {
		return 0, 0, errNoPaper
	}
	sides, ok := parseInches(parts[1:])
	if !ok {
		return 0, 0, errNoPaper
	}
	width, height = sides[0], sides[1]
	if min(width, height) < shortestPaperSide || max(width, height) > longestPaperSide {
		return 0, 0, errNoPaper
	}
	return width, height, nil
}

// parseMargins reads one to four lengths as CSS does. It gives nil if none is written.
func parseMargins(written string) (*browser.Margins, error) {
	if written == "" {
		return nil, nil
	}
	lengths, ok := parseInches(strings.Fields(strings.ToLower(written)))
	if !ok || len(lengths) == 0 || len(lengths) > 4 {
		return nil, invalid("margin must be one to four lengths in cm, mm, in, pt or px, such as 2cm or 1in 15mm")
	}

	all := lengths[0]
	margins := &browser.Margins{Top: all, Right: all, Bottom: all, Left: all}
	if len(lengths) >= 2 {
		margins.Right = lengths[1]
		margins.Left = lengths[1]
	}
	if len(lengths) >= 3 {
		margins.Bottom = lengths[2]
	}
	if len(lengths) == 4 {
		margins.Left = lengths[3]
	}
	return margins, nil
}

func parseInches(lengths []string) (inches []float64, ok bool) {
	for _, length := range lengths {
		parts := lengthForm.FindStringSubmatch(length)
		if parts == nil {
			return nil, false
		}
		number, err := strconv.ParseFloat(parts[1], 64)
		if err != nil {
			return nil, false
		}
		unit := parts[2]
		inches = append(inches, number/unitsPerInch[unit])
	}
	return inches, true
}

func headerTemplate(text string) string {
	if text == "" {
		return ""
	}
	content := placeholders.Replace(html.EscapeString(text))
	return `<div style="width:100%;text-align:center;font:10px sans-serif">` + content + "</div>"
}
