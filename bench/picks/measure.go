package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/action"
	"sightline/internal/base/scrub"
	"sightline/pick"
)

type fields = map[string]any

// app is a session on the app that is measured.
type app struct {
	options
	service action.Caller
	session string
	// counts holds how many points ended with each confidence, or with each failure.
	counts map[string]int
}

func (a *app) call(ctx context.Context, name string, input fields, reply any) error {
	encoded, err := json.Marshal(input)
	if err != nil {
		return err
	}
	got, err := a.service.Call(ctx, action.Call{Action: name, ID: a.session, Input: encoded})
	switch {
	case err != nil || reply == nil:
		return err
	case got.File != nil:
		*reply.(*[]byte) = got.File.Data
		return nil
	}
	return json.Unmarshal(got.JSON, reply)
}

func measure(ctx context.Context, service action.Caller, o options) error {
	a := &app{options: o, service: service, counts: map[string]int{}}
	var opened struct {
		ID string `json:"id"`
	}
	if err := a.call(ctx, "open", fields{"url": o.url, "project_root": o.root}, &opened); err != nil {
		return err
	}
	a.session = opened.ID

	for i, steps := range o.views {
		fmt.Printf("view %d\n", i+1)
		if string(steps) != "[]" {
			if err := a.call(ctx, "steps", fields{"steps": steps}, nil); err != nil {
				return err
			}
		}
		if err := a.savePicture(ctx, i+1); err != nil {
			return err
		}
		if err := a.measureView(ctx); err != nil {
			return err
		}
	}
	fmt.Printf("%d points: %v\n", len(o.views)*o.rows*o.columns, a.counts)
	return nil
}

func (a *app) savePicture(ctx context.Context, view int) error {
	if a.pictures == "" {
		return nil
	}
	var picture []byte
	if err := a.call(ctx, "screenshot", fields{}, &picture); err != nil {
		return err
	}
	return os.WriteFile(
		filepath.Join(a.pictures, fmt.Sprintf("%s-%d.jpg", filepath.Base(a.root), view)),
		picture,
		0o600,
	)
}

// row is the points that gave one answer.
type row struct {
	answer, example string
	points          int
}

func (a *app) measureView(ctx context.Context) error {
	var capture pick.Capture
	if err := a.call(ctx, "capture", fields{}, &capture); err != nil {
		return err
	}

	var rows []row
	for i := range a.rows * a.columns {
		point := browser.Point{
			X: (float64(i%a.columns) + 0.5) * float64(capture.Width) / float64(a.columns),
			Y: (float64(i/a.columns) + 0.5) * float64(capture.Height) / float64(a.rows),
		}
		request := fields{"capture_id": capture.ID, "point": point}
		var picked pick.Pick
		if err := a.call(ctx, "pick", request, &picked); err != nil {
			a.counts["failed pick"]++
			fmt.Printf("  failed pick at %v: %v\n", point, err)
			continue
		}

		element := picked.Elements[0]
		a.counts[cmp.Or(element.Source.Confidence, "none")]++
		answer := a.answer(element)
		if known := slices.IndexFunc(rows, func(r row) bool { return r.answer == answer }); known >= 0 {
			rows[known].points++
			continue
		}

		example := fmt.Sprintf(
			"<%s %s> %q",
			element.Tag,
			scrub.Clip(element.Attributes["class"], 24),
			scrub.Clip(cmp.Or(element.Text, element.Name), 24),
		)
		rows = append(rows, row{answer, example, 1})
		request["session"] = a.session
		request["comment"] = "A note"
		if err := a.call(ctx, "annotate", request, nil); err != nil {
			a.counts["failed note"]++
			fmt.Printf("  failed note at %v: %v\n", point, err)
		}
	}

	for _, r := range rows {
		fmt.Printf("%3d %s  %s\n", r.points, r.example, r.answer)
	}
	return nil
}

// answer is the confidence, the place that the pick leads with, and what is written there.
func (a *app) answer(element pick.Element) string {
	place := element.Source.Lead()
	answer := cmp.Or(element.Source.Confidence, element.Source.Reason)
	if element.Source.EditAt != nil {
		answer += "+edit_at"
	}
	text, _ := os.ReadFile(filepath.Join(a.root, place.File))
	lines := strings.Split(string(text), "\n")
	if place.Line < 1 || place.Line > len(lines) {
		return answer + " " + place.File
	}
	written := strings.Join(lines[place.Line-1:min(len(lines), place.Line+1)], " ")
	return fmt.Sprintf("%s %s:%d | %s", answer, place.File, place.Line, scrub.Line(written, 70))
}
