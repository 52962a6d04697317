package action

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sightline/internal/base/fault"
)

type asking struct {
	Question       string   `json:"question" jsonschema:"What to ask, or what the person is to do in the page."`
	Choices        []string `json:"choices,omitzero" jsonschema:"Up to 8 answers to offer. The person may also write one."`
	TimeoutSeconds int      `json:"timeout_seconds,omitzero" jsonschema:"How long this call waits, up to 600. Default: 25."`
}

type answered struct {
	Answered bool   `json:"answered"`
	Answer   string `json:"answer,omitzero"`

	watched bool
}

func (a answered) Text() string {
	if a.Answered {
		return "The person answered: " + a.Answer
	}
	if !a.watched {
		return "No answer, and nobody has had this session in view. " +
			"Tell the person to run `sightline workbench`, then ask the same again."
	}
	return "No answer yet. Ask the same again to go on waiting."
}

func (in asking) check() error {
	isUnfitChoice := func(choice string) bool { return choice == "" || len(choice) > 200 }
	questionFits := in.Question != "" && len(in.Question) <= 2000
	choicesFit := len(in.Choices) <= 8 && !slices.ContainsFunc(in.Choices, isUnfitChoice)
	timeoutFits := in.TimeoutSeconds >= 0 && in.TimeoutSeconds <= 600
	if questionFits && choicesFit && timeoutFits {
		return nil
	}
	return fault.New(
		fault.Invalid,
		"ask takes a question of up to 2000 bytes, up to 8 choices of up to 200, and up to 600 timeout_seconds",
	)
}

func (s *Service) ask(ctx context.Context, call Call, in asking) (answered, error) {
	if err := in.check(); err != nil {
		return answered{}, err
	}
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return answered{}, err
	}

	ctx, cancel := context.WithTimeout(ctx, time.Duration(cmp.Or(in.TimeoutSeconds, 25))*time.Second)
	defer cancel()
	answer, wasAnswered := found.Ask(ctx, in.Question, in.Choices)
	return answered{Answered: wasAnswered, Answer: answer, watched: found.WasWatched()}, found.Err()
}

type answering struct {
	Answer     string `json:"answer,omitzero" jsonschema:"Default: Done."`
	QuestionID string `json:"question_id,omitzero" jsonschema:"Which of the session's questions. Default: the first."`
}

func (s *Service) answer(_ context.Context, call Call, in answering) (said, error) {
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return said{}, err
	}
	return said{"answered"}, found.Answer(in.QuestionID, cmp.Or(in.Answer, "Done"))
}
