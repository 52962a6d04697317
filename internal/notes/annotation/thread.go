package annotation

import (
	"strings"
	"time"
	"unicode/utf8"

	"sightline/internal/base/fault"
)

// Who writes in a thread.
const (
	Person = "human"
	Agent  = "agent"
	System = "system"
)

// The kinds of message.
const (
	Reply       = "reply"
	Acknowledge = "acknowledge"
	Resolve     = "resolve"
	Dismiss     = "dismiss"
	Reopen      = "reopen"
	// Proof says why a resolved note has no after picture.
	Proof = "proof"
	// Run tells of a run of automatic mode.
	Run = "run"
)

// LongestMessage is the limit of a message, in characters.
const LongestMessage = 8000

const maxThread = 500

// Message is one entry of a thread.
type Message struct {
	Role string `json:"role"`
	// Kind is reply, acknowledge, resolve, dismiss, reopen, proof or run.
	Kind string    `json:"kind"`
	Body string    `json:"body"`
	Time time.Time `json:"created_at"`
}

// Post adds a message to the thread, and moves the note to the status that its kind implies.
func (a *Annotation) Post(role, kind, body string) error {
	if err := a.checkMessage(kind, body); err != nil {
		return err
	}

	switch kind {
	case Acknowledge:
		a.Status = Acknowledged
		return nil
	case Resolve:
		a.Status = Resolved
	case Dismiss:
		a.Status = Dismissed
	case Reopen:
		a.Status = Pending
		a.AfterURL = ""
		a.Outcome = nil
	}
	a.Thread = append(a.Thread, Message{Role: role, Kind: kind, Body: body, Time: time.Now().UTC()})
	return nil
}

func (a *Annotation) checkMessage(kind, body string) error {
	if length := utf8.RuneCountInString(body); length > LongestMessage {
		return fault.New(fault.Invalid, "the message has %d characters, and the limit is %d", length, LongestMessage)
	}

	switch kind {
	case Reply:
		if strings.TrimSpace(body) == "" {
			return fault.New(fault.Invalid, "a reply needs a message")
		}
		if len(a.Thread) >= maxThread {
			return fault.New(fault.Conflict, "the thread has %d messages; go on in a new note", len(a.Thread))
		}
	case Acknowledge, Resolve, Dismiss:
		if !a.IsOpen() {
			return fault.New(fault.Conflict, "note %d is already %s; reopen it first", a.Number, a.Status)
		}
	case Reopen:
		if a.IsOpen() {
			return fault.New(fault.Conflict, "note %d is open already", a.Number)
		}
	}
	return nil
}

// AwaitsAgent is false while the thread's last word is an agent's, such as a question to the person.
func (a *Annotation) AwaitsAgent() bool {
	return len(a.Thread) == 0 || a.Thread[len(a.Thread)-1].Role != Agent
}

// CorrectedSince reports whether the person has said something that an earlier copy of the note lacks.
func (a *Annotation) CorrectedSince(earlier *Annotation) bool {
	if a.Comment != earlier.Comment || a.Intent != earlier.Intent {
		return true
	}
	for _, message := range a.Thread[len(earlier.Thread):] {
		if renews(message.Role, message.Kind) {
			return true
		}
	}
	return false
}

// ReopenedSince reports whether the note was opened again after an earlier copy of it was read.
func (a *Annotation) ReopenedSince(earlier *Annotation) bool {
	for _, message := range a.Thread[len(earlier.Thread):] {
		if message.Kind == Reopen {
			return true
		}
	}
	return false
}

// renews reports a message that wants an agent's attention.
func renews(role, kind string) bool {
	return kind == Reopen || role == Person && kind == Reply
}
