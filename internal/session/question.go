package session

import (
	"context"
	"slices"
	"time"

	"sightline/internal/base/fault"
)

// A question that no agent has waited on for this long is withdrawn.
const questionLife = 2 * time.Minute

// Question is what an agent asks the person at the workbench.
type Question struct {
	Text    string   `json:"question"`
	Choices []string `json:"choices,omitzero"`

	answer   string
	answered chan struct{}
	expires  time.Time
}

// Ask waits for an answer until ctx ends. Asking the same again goes on waiting, and finds an answer that came meanwhile.
func (s *Session) Ask(ctx context.Context, text string, choices []string) (answer string, answered bool) {
	defer s.use()()
	s.mu.Lock()
	q := s.question
	if q == nil || q.Text != text || !slices.Equal(q.Choices, choices) || time.Now().After(q.expires) {
		q = &Question{Text: text, Choices: choices, answered: make(chan struct{})}
	}
	deadline, _ := ctx.Deadline()
	s.question, q.expires = q, deadline.Add(questionLife)
	s.mu.Unlock()
	select {
	case <-q.answered:
	case <-ctx.Done():
		return "", false
	case <-s.Done():
		return "", false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.question == q {
		s.question = nil
	}
	return q.answer, true
}

// Question gives the one that waits for the person, or nil.
func (s *Session) Question() *Question {
	s.mu.Lock()
	defer s.mu.Unlock()
	if q := s.question; q != nil && q.answer == "" && time.Now().Before(q.expires) {
		return &Question{Text: q.Text, Choices: q.Choices}
	}
	return nil
}

// Answer gives the waiting agent the person's words, which must not be empty.
func (s *Session) Answer(answer string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.question == nil || s.question.answer != "" {
		return fault.New(fault.Conflict, "no question waits in this session")
	}
	s.question.answer = answer
	close(s.question.answered)
	return nil
}
