package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"sightline/internal/base/fault"
)

// A question that no agent has waited on for this long is withdrawn.
const questionLife = 2 * time.Minute

// Question is what an agent asks the person at the workbench.
type Question struct {
	ID      string   `json:"id"`
	Text    string   `json:"question"`
	Choices []string `json:"choices,omitzero"`
	// Waiting is false between an agent's calls, and after it has given up.
	Waiting bool `json:"waiting"`
}

// openQuestion is a Question until an agent has taken its answer.
type openQuestion struct {
	Question
	waiters int
	// leftAt is when an agent last stopped waiting.
	leftAt time.Time
	// superseded is set when another question is asked while nobody waits on this one.
	superseded bool

	answer   string
	answered chan struct{}
}

func (q *openQuestion) hasExpired() bool {
	return q.waiters == 0 && time.Since(q.leftAt) > questionLife
}

// questions are those of one session, oldest first. The zero value is ready, and safe for concurrent use.
type questions struct {
	mu   sync.Mutex
	open []*openQuestion
}

// join counts the caller as waiting on a question, which is made unless the same one is open.
func (qs *questions) join(text string, choices []string) *openQuestion {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.open = slices.DeleteFunc(qs.open, (*openQuestion).hasExpired)

	var joined *openQuestion
	for _, q := range qs.open {
		if q.Text == text && slices.Equal(q.Choices, choices) {
			joined = q
		} else if q.waiters == 0 {
			q.superseded = true
		}
	}
	if joined == nil {
		question := Question{ID: newID(), Text: text, Choices: choices}
		joined = &openQuestion{Question: question, answered: make(chan struct{})}
		qs.open = append(qs.open, joined)
	}

	joined.waiters++
	joined.superseded = false
	return joined
}

// leave ends a wait, and takes the answer if there is one.
func (qs *questions) leave(q *openQuestion, takeAnswer bool) string {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	q.waiters--
	q.leftAt = time.Now()
	if !takeAnswer {
		return ""
	}
	qs.open = slices.DeleteFunc(qs.open, func(other *openQuestion) bool { return other == q })
	return q.answer
}

// list gives those that are still to be answered. The ones that an agent waits on come first.
func (qs *questions) list() []Question {
	qs.mu.Lock()
	defer qs.mu.Unlock()

	var waiting, abandoned []Question
	for _, q := range qs.open {
		if q.answer != "" || q.hasExpired() {
			continue
		}
		listed := q.Question
		listed.Waiting = q.waiters > 0
		if listed.Waiting {
			waiting = append(waiting, listed)
		} else if !q.superseded {
			abandoned = append(abandoned, listed)
		}
	}
	return append(waiting, abandoned...)
}

func (qs *questions) answer(id, answer string) error {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for _, q := range qs.open {
		if q.ID == id && q.answer == "" && !q.hasExpired() {
			q.answer = answer
			close(q.answered)
			return nil
		}
	}
	return fault.New(fault.Conflict, "that question no longer waits in this session")
}

// Ask waits for an answer until ctx ends. Asking the same again goes on waiting, and finds an answer that came meanwhile.
func (s *Session) Ask(ctx context.Context, text string, choices []string) (answer string, answered bool) {
	doneUsing := s.use()
	defer doneUsing()

	q := s.questions.join(text, choices)
	select {
	case <-q.answered:
		answered = true
	case <-ctx.Done():
	case <-s.Done():
	}
	return s.questions.leave(q, answered), answered
}

// Questions gives those that the person may answer, the most pressing first.
func (s *Session) Questions() []Question { return s.questions.list() }

// Answer gives an agent the person's words, which must not be empty. With no id, they answer the first question.
func (s *Session) Answer(id, answer string) error {
	if id == "" {
		open := s.Questions()
		if len(open) == 0 {
			return fault.New(fault.Conflict, "no question waits in this session")
		}
		id = open[0].ID
	}
	return s.questions.answer(id, answer)
}
