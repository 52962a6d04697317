package agent

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/notes/annotation"
)

// verdict is an agent's last word on a note.
type verdict struct {
	// kind is resolved, question, dismissed or failed, or empty if the agent gave none.
	kind    string
	message string
}

var (
	// Agents dress the line up in Markdown, as in "**NOTE 1 resolved:**".
	verdictStart = regexp.MustCompile(
		"(?im)^[ \\t*>_`-]*" + `NOTE #?(\d+)\W+(resolved|question|dismissed|failed)[*_]*:?[*_]*[ \t]*`,
	)
	fenceEnd = regexp.MustCompile("\n```\\s*$")
)

// verdictOn finds the last verdict on a note in an agent's answer. Its message runs up to the next verdict.
func verdictOn(answer string, number int64) verdict {
	starts := verdictStart.FindAllStringSubmatch(answer, -1)
	// The first piece is what comes before any verdict.
	messages := verdictStart.Split(answer, -1)[1:]

	var last verdict
	for i, start := range starts {
		noteNumber, kind := start[1], start[2]
		if noteNumber == strconv.FormatInt(number, 10) {
			last = verdict{kind: strings.ToLower(kind), message: tidyMessage(messages[i])}
		}
	}
	return last
}

func tidyMessage(message string) string {
	message = strings.ReplaceAll(message, "\r\n", "\n")
	// Agents like to put all their verdicts in one block of code.
	if strings.Count(message, "```")%2 == 1 {
		message = fenceEnd.ReplaceAllString(message, "")
	}
	message = strings.TrimSpace(strings.ToValidUTF8(message, "\uFFFD"))

	const roomForAPreface = 200
	return scrub.Clip(message, annotation.LongestMessage-roomForAPreface)
}

// report writes in a note's thread how its run ended. given is the note as the agent got it.
func (m Automatic) report(ctx context.Context, given *annotation.Annotation, answer string, failure error) error {
	now, err := m.Notes.Get(ctx, given.ID)
	if fault.Is(err, fault.NotFound) {
		return nil // the note was deleted
	}
	if err != nil {
		return err
	}

	found := verdictOn(answer, now.Number)
	agentSaid := "The agent said: " + cmp.Or(found.message, tail(answer))
	switch {
	case !now.IsOpen() && failure != nil:
		return m.say(ctx, now, "The note was "+now.Status+" meanwhile, and the run failed: "+failure.Error())
	case !now.IsOpen():
		return m.say(ctx, now, "The run has ended. The note was "+now.Status+" meanwhile. "+agentSaid)
	case failure != nil:
		return m.say(ctx, now, "The run failed, and the note stays open: "+failure.Error())
	case now.CorrectedSince(given):
		return m.runAgain(ctx, now, "The note was corrected during the run, so it stays open for another. "+agentSaid)
	}
	return m.apply(ctx, now, found, answer)
}

// runAgain says why, in an event that queues the note as a new one would.
func (m Automatic) runAgain(ctx context.Context, a *annotation.Annotation, why string) error {
	_, err := m.Notes.Change(ctx, a.ID, annotation.Renewed, nil, func(a *annotation.Annotation) error {
		return a.Post(annotation.System, annotation.Run, why)
	})
	return err
}

func (m Automatic) apply(ctx context.Context, a *annotation.Annotation, found verdict, answer string) error {
	var err error
	switch {
	case found.kind == "resolved":
		_, err = m.Resolve(ctx, a.ID, annotation.Agent, found.message)
	case found.kind == "dismissed":
		_, err = m.Notes.Post(ctx, a.ID, annotation.Agent, annotation.Dismiss, found.message)
	case found.kind == "failed":
		err = m.say(ctx, a, "The agent failed, and the note stays open: "+cmp.Or(found.message, "it gave no reason"))
	case found.kind == "question" && found.message != "":
		_, err = m.Notes.Post(ctx, a.ID, annotation.Agent, annotation.Reply, found.message)
	default:
		err = m.say(
			ctx,
			a,
			"The run ended with no verdict on this note, so it stays open. The agent said: "+tail(answer),
		)
	}
	return err
}

// tail is the end of an agent's output, on one line and without tokens.
func tail(output string) string {
	const length = 600
	characters := []rune(scrub.Tokens(scrub.Flatten(output)))
	start := max(0, len(characters)-length)
	return cmp.Or(string(characters[start:]), "nothing")
}
