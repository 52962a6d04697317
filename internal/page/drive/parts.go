package drive

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// part is one of the pieces of a date or time field.
type part struct {
	Ref int `json:"ref"`
	// Unit is year, month, day, hour, minute, second, meridiem, or empty if that is not known.
	Unit string `json:"unit"`
	Text string `json:"text"`
	// Number is its value, which Text may give as a name.
	Number string `json:"number"`
}

var jsReadParts = snapshot.Func1[onElement, []part]("segments.readParts")

func (p part) width() int {
	if p.Unit == "year" {
		return 4
	}
	return 2
}

// holds reports whether the part shows a number, or a word that begins as wanted.
func (p part) holds(wanted string) bool {
	number, err := strconv.ParseFloat(wanted, 64)
	if err != nil {
		return strings.HasPrefix(strings.ToLower(p.Text), strings.ToLower(wanted[:1]))
	}
	if shown, err := strconv.ParseFloat(p.Text, 64); err == nil {
		return shown == number
	}
	held, err := strconv.ParseFloat(p.Number, 64)
	return err == nil && held == number
}

// keysFor pads a number, so that the part knows it to be complete.
func (p part) keysFor(wanted string) string {
	switch number, err := strconv.Atoi(wanted); {
	case p.Unit == "meridiem":
		return wanted[:1]
	case err != nil || number < 0 || p.Unit == "":
		return wanted
	}
	return strings.Repeat("0", max(0, p.width()-len(wanted))) + wanted
}

var (
	isoDate      = regexp.MustCompile(`^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d))?)?$`)
	isoUnits     = []string{"year", "month", "day", "hour", "minute", "second"}
	numberOrWord = regexp.MustCompile(`[0-9]+|\pL+`)
)

func indexOfUnit(parts []part, unit string) int {
	return slices.IndexFunc(parts, func(p part) bool { return p.Unit == unit })
}

// shareOut gives each part its piece of a text, or "" to leave it alone. It reports false if the text does not fit.
// An ISO date goes by the parts' units, and any other text by their order.
func shareOut(parts []part, text string) ([]string, bool) {
	// A part that stands alone may be any number, with a sign or a fraction.
	if _, err := strconv.ParseFloat(text, 64); err == nil && len(parts) == 1 {
		return []string{text}, true
	}

	pieces := make([]string, len(parts))
	if groups := isoDate.FindStringSubmatch(text); groups != nil {
		for i, piece := range groups[1:] {
			index := indexOfUnit(parts, isoUnits[i])
			if index >= 0 {
				pieces[index] = piece
			} else if piece != "" && piece != "00" {
				return nil, false
			}
		}
		return withMeridiem(parts, pieces), true
	}

	next := 0
	for _, token := range numberOrWord.FindAllString(text, -1) {
		for token != "" {
			if next == len(parts) {
				return nil, false
			}
			length := len(token)
			// Digits with no separator flow on into the next part.
			if isDigits := token[0] <= '9'; isDigits && len(parts) > 1 {
				length = min(length, parts[next].width())
			}
			pieces[next] = token[:length]
			token = token[length:]
			next++
		}
	}
	return withMeridiem(parts, pieces), next > 0
}

// withMeridiem puts a 24-hour time into a field that counts to twelve.
func withMeridiem(parts []part, pieces []string) []string {
	hourAt := indexOfUnit(parts, "hour")
	minuteAt := indexOfUnit(parts, "minute")
	meridiemAt := indexOfUnit(parts, "meridiem")
	if min(hourAt, minuteAt, meridiemAt) < 0 || pieces[meridiemAt] != "" || pieces[minuteAt] == "" {
		return pieces
	}
	hour, err := strconv.Atoi(pieces[hourAt])
	if err != nil || hour > 23 {
		return pieces
	}

	pieces[meridiemAt] = "AM"
	if hour >= 12 {
		pieces[meridiemAt] = "PM"
	}
	pieces[hourAt] = strconv.Itoa((hour+11)%12 + 1)
	return pieces
}

func textOfParts(parts []part) string {
	var texts []string
	for _, p := range parts {
		texts = append(texts, p.Text)
	}
	return scrub.Quote(scrub.Untrusted(strings.Join(texts, " "), 80))
}

// fillParts types into each part of a field in turn.
func (b *batch) fillParts(ctx context.Context, e snapshot.Element, text string) (remark string, err error) {
	parts, err := ask(ctx, b, e, jsReadParts, onElement{Ref: e.Ref})
	if err != nil {
		return "", err
	}
	pieces := make([]string, len(parts))
	if text != "" {
		var fits bool
		pieces, fits = shareOut(parts, text)
		if !fits {
			const advice = "%s has %d part(s), and shows %s; give a value for each in that order, or a date as 2026-01-31"
			return "", fault.New(fault.NotActionable, advice, e, len(parts), textOfParts(parts))
		}
	}

	// A day can be cut short by the month that is still there, and is right the second time.
	for range 2 {
		if err := b.typeParts(ctx, e, parts, pieces, text == ""); err != nil {
			return "", err
		}
		b.settle(ctx)

		var read bool
		parts, read, err = askAfter(ctx, b, e, jsReadParts, onElement{Ref: e.Ref})
		if !read || len(parts) != len(pieces) {
			return ": the field then left the page, so its value could not be read back", err
		}
		if partsHold(parts, pieces, text == "") {
			return fmt.Sprintf(": it shows %s", textOfParts(parts)), nil
		}
	}
	return "", fault.New(fault.NotActionable, "%s refused the text, and shows %s", e, textOfParts(parts))
}

func (p part) isEmpty() bool { return !strings.ContainsAny(p.Text, "0123456789") }

func partsHold(parts []part, pieces []string, wantsEmpty bool) bool {
	for i, p := range parts {
		if wantsEmpty && !p.isEmpty() {
			return false
		}
		if pieces[i] != "" && !p.holds(pieces[i]) {
			return false
		}
	}
	return true
}

func (b *batch) typeParts(ctx context.Context, e snapshot.Element, parts []part, pieces []string, clears bool) error {
	b.unsettled = true
	for i, p := range parts {
		if pieces[i] == "" && (!clears || p.isEmpty()) {
			continue
		}
		if _, err := b.focus(ctx, withRef(e, p.Ref), ""); err != nil {
			return err
		}

		var err error
		if clears {
			// Some parts lose one digit at each press.
			err = b.pressTimes(ctx, key("Backspace"), max(1, len(strings.TrimLeft(p.Text, "0"))))
		} else {
			err = b.Tab().Type(ctx, p.keysFor(pieces[i]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
