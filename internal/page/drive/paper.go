package drive

import (
	"cmp"
	"html"
	"regexp"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// Paper describes a PDF.
type Paper struct {
	Size      string `json:"paper,omitzero" jsonschema:"For a pdf: A0 to A6, letter, legal, tabloid, or a size such as 10cmx15cm. Default: the page's own, or letter."`
	Landscape bool   `json:"landscape,omitzero" jsonschema:"For a pdf: turn the paper."`
	Margin    string `json:"margin,omitzero" jsonschema:"For a pdf: one to four lengths as in CSS, such as 2cm or 1in 15mm. Default: 1cm."`
	Pages     string `json:"pages,omitzero" jsonschema:"For a pdf: the pages to keep, such as 1-3,5."`
	Header    string `json:"header,omitzero" jsonschema:"For a pdf: text above each page. It may hold {page}, {pages}, {title}, {url} and {date}."`
	Footer    string `json:"footer,omitzero" jsonschema:"For a pdf: such text below each page."`
}

var (
	paperSizes = map[string]string{
		"a0": "841mmx1189mm", "a1": "594mmx841mm", "a2": "420mmx594mm", "a3": "297mmx420mm", "a4": "210mmx297mm",
		"a5": "148mmx210mm", "a6": "105mmx148mm", "letter": "8.5inx11in", "legal": "8.5inx14in", "tabloid": "11inx17in",
	}
	perInch    = map[string]float64{"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "px": 96, "": 96}
	lengthForm = regexp.MustCompile(`^(\d{1,5}(?:\.\d+)?|\.\d+)(in|cm|mm|pt|px|)$`)
	sizeForm   = regexp.MustCompile(`^([\d.]+(?:in|cm|mm|pt|px)) ?x ?([\d.]+[a-z]+)$`)
	rangesForm = regexp.MustCompile(`^(?:(?:\d+|\d+-\d*|-\d+)(?:,|$))*$`)
	// Chromium fills in the elements of these classes.
	placeholders = strings.NewReplacer(
		"{page}",
		`<span class=pageNumber></span>`,
		"{pages}",
		`<span class=totalPages></span>`,
		"{title}",
		`<span class=title></span>`,
		"{url}",
		`<span class=url></span>`,
		"{date}",
		`<span class=date></span>`,
	)
)

// inches reads lengths, and gives none if one is wrong.
func inches(lengths ...string) (all []float64) {
	for _, length := range lengths {
		parts := lengthForm.FindStringSubmatch(length)
		if parts == nil {
			return nil
		}
		number, _ := strconv.ParseFloat(parts[1], 64)
		all = append(all, number/perInch[parts[2]])
	}
	return all
}

func (p Paper) printing() (browser.Printing, error) {
	printing := browser.Printing{
		Landscape: p.Landscape,
		Pages:     strings.ReplaceAll(p.Pages, " ", ""),
		Header:    template(p.Header),
		Footer:    template(p.Footer),
	}
	if !rangesForm.MatchString(printing.Pages) {
		return printing, invalid("pages must be numbers and ranges, such as 1-3,5")
	}
	if name := strings.ToLower(strings.TrimSpace(p.Size)); name != "" {
		var sides []float64
		if parts := sizeForm.FindStringSubmatch(cmp.Or(paperSizes[name], name)); parts != nil {
			sides = inches(parts[1:]...)
		}
		if sides == nil || min(sides[0], sides[1]) < 1 || max(sides[0], sides[1]) > 200 {
			return printing, invalid(
				"%s is no paper; use A0 to A6, letter, legal, tabloid, or a size from 1 to 200 inches such as 10cmx15cm",
				scrub.Quote(p.Size),
			)
		}
		printing.Width, printing.Height = sides[0], sides[1]
	}
	margin := p.Margin
	if p.Header+p.Footer != "" {
		margin = cmp.Or(margin, "16mm 1cm") // they are printed in the margin
	}
	if margin != "" {
		m := inches(strings.Fields(strings.ToLower(margin))...)
		if len(m) == 0 || len(m) > 4 {
			return printing, invalid(
				"margin must be one to four lengths in cm, mm, in, pt or px, such as 2cm or 1in 15mm",
			)
		}
		from := [][4]int{{0, 0, 0, 0}, {0, 1, 0, 1}, {0, 1, 2, 1}, {0, 1, 2, 3}}[len(m)-1]
		printing.Margins = &[4]float64{m[from[0]], m[from[1]], m[from[2]], m[from[3]]}
	}
	return printing, nil
}

func template(text string) string {
	if text == "" {
		return ""
	}
	return `<div style="width:100%;text-align:center;font:10px sans-serif">` + placeholders.Replace(
		html.EscapeString(text),
	) + "</div>"
}
