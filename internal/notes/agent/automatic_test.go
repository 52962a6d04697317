package agent

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"go.uber.org/zap"

	"sightline/internal/notes/annotation"
)

type rig struct {
	*testing.T
	notes *annotation.Store
	root  string
}

// newRig runs automatic mode for http://app.test, with a shell script standing in for the agent.
func newRig(t *testing.T, script string, limit time.Duration) rig {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("SIGHTLINE_TOKEN", "must-not-leak")
	notes, err := annotation.OpenStore(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r, standIn := rig{t, notes, t.TempDir()}, filepath.Join(t.TempDir(), "stand-in")
	if script != "" {
		_ = os.WriteFile(standIn, []byte("#!/bin/sh\n"+script), 0o700)
	}
	_ = notes.SaveConsent(t.Context(), annotation.Consent{Project: r.root, Site: "http://app.test", Agent: "claude"})
	m := Automatic{
		Notes: notes,
		Paths: map[string]string{"claude": standIn},
		Quiet: 700 * time.Millisecond,
		Limit: limit,
		Log:   zap.NewNop(),
		Doubt: func(context.Context, *annotation.Annotation) string { return "" },
		Resolve: func(ctx context.Context, id, role, summary string) (*annotation.Annotation, error) {
			return notes.Post(ctx, id, role, "resolve", summary)
		},
	}
	ended := make(chan bool)
	go func() { m.Run(t.Context()); close(ended) }()
	t.Cleanup(func() { <-ended; _ = notes.Close() })
	return r
}

func (r rig) add(origin, comment string) string {
	a := &annotation.Annotation{ID: annotation.NewID(), Comment: comment, ProjectRoot: r.root}
	a.URL = origin + "/page"
	if err := r.notes.Add(r.Context(), a, nil); err != nil {
		r.Fatal(err)
	}
	return a.ID
}

// await returns a note once its thread has some length.
func (r rig) await(id string, messages int) *annotation.Annotation {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if a, _ := r.notes.Get(r.Context(), id); len(a.Thread) >= messages {
			return a
		}
	}
	r.Fatalf("the thread never had %d messages", messages)
	return nil
}

func (r rig) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.root, name))
	return string(data)
}

func TestNotesGoTogetherToOneRun(t *testing.T) {
	r := newRig(
		t,
		`cat >> prompt; echo "$@ token=$SIGHTLINE_TOKEN" >> runs; printf 'Done.\n**NOTE 1 resolved:** made it blue\nNOTE 2 question: which one?\n'`,
		0,
	)
	first, second, third, elsewhere := r.add(
		"http://app.test",
		"$(touch pwned) blue",
	), r.add(
		"http://app.test",
		"b",
	), r.add(
		"http://app.test",
		"c",
	), r.add(
		"http://other.test",
		"d",
	)
	if a := r.await(
		first,
		2,
	); a.Status != annotation.Resolved || a.Thread[0].Kind != "run" ||
		a.Thread[1].Body != "made it blue" {
		t.Errorf("%+v", a.Thread)
	}
	if a := r.await(second, 2); !a.IsOpen() || a.Thread[1].Body != "which one?" {
		t.Errorf("%+v", a.Thread)
	}
	if a := r.await(
		third,
		2,
	); !a.IsOpen() || !strings.Contains(a.Thread[1].Body, "no verdict") ||
		len(r.await(elsewhere, 0).Thread) > 0 {
		t.Errorf("%+v", a.Thread)
	}
	runs := r.read("runs")
	if _, err := os.Stat(
		filepath.Join(r.root, "pwned"),
	); err == nil ||
		!strings.Contains(r.read("prompt"), "> $(touch pwned) blue") {
		t.Error("the prompt did not arrive as it was written")
	} else if strings.Count(runs, "\n") != 1 || !strings.Contains(runs, "--tools Read,Edit,Write,Glob,Grep") ||
		!strings.HasSuffix(runs, "token=\n") {
		t.Error(runs)
	}
}

func TestAProjectsRunsQueue(t *testing.T) {
	r := newRig(t, "echo begin >> runs; sleep 1.5; echo end >> runs", 0)
	r.await(r.add("http://app.test", "a"), 1)
	r.await(r.add("http://app.test", "b"), 2)
	if r.read("runs") != "begin\nend\nbegin\nend\n" {
		t.Fatal(r.read("runs"))
	}
}

func TestAFailedRunLeavesTheNoteOpen(t *testing.T) {
	for script, want := range map[string]string{
		"echo NOTE 1 resolved: no; echo boom >&2; exit 3": "exit status 3. It said: boom", "sleep 600 & echo $! > child; wait": "cut off after 2s", "": "was not found",
	} {
		r := newRig(t, script, 2*time.Second)
		if a := r.await(r.add("http://app.test", "a"), 2); !a.IsOpen() || !strings.Contains(a.Thread[1].Body, want) {
			t.Errorf("want %q in %+v", want, a.Thread)
		}
		if pid, err := strconv.Atoi(strings.TrimSpace(r.read("child"))); err == nil {
			if status, err := (&process.Process{Pid: int32(pid)}).Status(); err == nil && status[0] != process.Zombie {
				t.Errorf("the agent's child is still %s", status)
			}
		}
	}
}

func TestEachKindOfEnding(t *testing.T) {
	r := newRig(t, `while [ ! -e go ]; do sleep 0.05; done
		printf 'NOTE 1 question: Which one?\n- the first\n- the second\n\nNOTE 2 failed: no such file\nNOTE 3 dismissed: It is meant so.\nNOTE 4 resolved: done\n'`, 0)
	asked, failed, dismissed, closed := r.add(
		"http://app.test",
		"a",
	), r.add(
		"http://app.test",
		"b",
	), r.add(
		"http://app.test",
		"c",
	), r.add(
		"http://app.test",
		"d",
	)
	r.await(closed, 1)
	_, _ = r.notes.Post(t.Context(), closed, annotation.Person, "resolve", "")
	_ = os.WriteFile(filepath.Join(r.root, "go"), nil, 0o600)
	if last := r.await(asked, 2).Thread[1]; last.Role != annotation.Agent ||
		last.Body != "Which one?\n- the first\n- the second" {
		t.Errorf("the question is %+v", last)
	}
	if a := r.await(
		failed,
		2,
	); !a.IsOpen() || a.Thread[1].Role != annotation.System ||
		!strings.Contains(a.Thread[1].Body, "failed, and the note stays open: no such file") {
		t.Errorf("the failure is %+v", a.Thread)
	}
	if a := r.await(dismissed, 2); a.Status != annotation.Dismissed || a.Thread[1].Body != "It is meant so." {
		t.Errorf("the dismissal is %+v", a.Thread)
	}
	if last := r.await(closed, 3).Thread[2]; !strings.Contains(
		last.Body,
		"The run has ended. The note was resolved meanwhile",
	) {
		t.Errorf("the ending is %+v", last)
	}
}

func TestCursorKeepsItsSandbox(t *testing.T) {
	if got := strings.Join(
		arguments("cursor", ""),
		" ",
	); !strings.Contains(got, "--sandbox enabled") ||
		strings.Contains(got, "--force") {
		t.Error(got)
	}
}

func FuzzVerdict(f *testing.F) {
	f.Add("```\n**NOTE 1 question:** a\nb\n```\nNOTE 2 failed")
	f.Fuzz(func(t *testing.T, said string) {
		verdict, message := verdictOn(said, 1)
		if verdict == "" && message != "" || (&annotation.Annotation{}).Post(annotation.System, "run", message) != nil {
			t.Errorf("%q gives %q, %q", said, verdict, message)
		}
	})
}
