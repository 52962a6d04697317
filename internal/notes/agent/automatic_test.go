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

const app = "http://app.test"

// newRig runs automatic mode for the app, with a shell script standing in for the agent.
func newRig(t *testing.T, script string, limit time.Duration) rig {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("SIGHTLINE_TOKEN", "must-not-leak")
	notes, err := annotation.OpenStore(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := rig{t, notes, t.TempDir()}
	standIn := filepath.Join(t.TempDir(), "stand-in")
	if script != "" {
		_ = os.WriteFile(standIn, []byte("#!/bin/sh\n"+script), 0o700)
	}
	_ = notes.SaveConsent(t.Context(), annotation.Consent{Project: r.root, Site: app, Agent: "claude"})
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

// release lets a stand-in that begins with untilReleased go on.
func (r rig) release() {
	if err := os.WriteFile(filepath.Join(r.root, "go"), nil, 0o600); err != nil {
		r.Fatal(err)
	}
}

const untilReleased = "while [ ! -e go ]; do sleep 0.05; done\n"

func TestNotesGoTogetherToOneRun(t *testing.T) {
	r := newRig(t, `cat >> prompt; echo "$@ token=$SIGHTLINE_TOKEN" >> runs
		printf 'Done.\n**NOTE 1 resolved:** made it blue\nNOTE 2 question: which one?\n'`, 0)
	first := r.add(app, "$(touch pwned) blue")
	second := r.add(app, "b")
	third := r.add(app, "c")
	elsewhere := r.add("http://other.test", "d")

	resolved := r.await(first, 2)
	if resolved.Status != annotation.Resolved || resolved.Thread[0].Kind != "run" ||
		resolved.Thread[1].Body != "made it blue" {
		t.Errorf("%+v", resolved.Thread)
	}
	if asked := r.await(second, 2); !asked.IsOpen() || asked.Thread[1].Body != "which one?" {
		t.Errorf("%+v", asked.Thread)
	}
	if skipped := r.await(third, 2); !skipped.IsOpen() || !strings.Contains(skipped.Thread[1].Body, "no verdict") {
		t.Errorf("%+v", skipped.Thread)
	}
	if thread := r.await(elsewhere, 0).Thread; len(thread) > 0 {
		t.Errorf("another site's note has %+v", thread)
	}

	_, err := os.Stat(filepath.Join(r.root, "pwned"))
	if err == nil || !strings.Contains(r.read("prompt"), "> $(touch pwned) blue") {
		t.Error("the prompt did not arrive as it was written")
	}
	runs := r.read("runs")
	confined := strings.Contains(runs, "--tools Read,Edit,Write,Glob,Grep") && strings.HasSuffix(runs, "token=\n")
	if strings.Count(runs, "\n") != 1 || !confined {
		t.Error(runs)
	}
}

func TestAProjectsRunsQueue(t *testing.T) {
	r := newRig(t, "echo begin >> runs; sleep 1.5; echo end >> runs", 0)
	r.await(r.add(app, "a"), 1)
	r.await(r.add(app, "b"), 2)
	if r.read("runs") != "begin\nend\nbegin\nend\n" {
		t.Fatal(r.read("runs"))
	}
}

func TestAFailedRunLeavesTheNoteOpen(t *testing.T) {
	for script, want := range map[string]string{
		"echo NOTE 1 resolved: no; echo boom >&2; exit 3": "exit status 3. It said: boom",
		"sleep 600 & echo $! > child; wait":               "cut off after 2s",
		"":                                                "was not found",
	} {
		r := newRig(t, script, 2*time.Second)
		if a := r.await(r.add(app, "a"), 2); !a.IsOpen() || !strings.Contains(a.Thread[1].Body, want) {
			t.Errorf("want %q in %+v", want, a.Thread)
		}

		pid, err := strconv.Atoi(strings.TrimSpace(r.read("child")))
		if err != nil {
			continue // this stand-in has no child
		}
		child := process.Process{Pid: int32(pid)}
		if status, err := child.Status(); err == nil && status[0] != process.Zombie {
			t.Errorf("the agent's child is still %s", status)
		}
	}
}

func TestEachKindOfEnding(t *testing.T) {
	r := newRig(t, untilReleased+`printf 'NOTE 1 question: Which one?\n- the first\n- the second\n\n'
		printf 'NOTE 2 failed: no such file\nNOTE 3 dismissed: It is meant so.\nNOTE 4 resolved: done\n'`, 0)
	asked := r.add(app, "a")
	failed := r.add(app, "b")
	dismissed := r.add(app, "c")
	closed := r.add(app, "d")
	r.await(closed, 1)
	_, _ = r.notes.Post(t.Context(), closed, annotation.Person, annotation.Resolve, "")
	r.release()

	question := r.await(asked, 2).Thread[1]
	if question.Role != annotation.Agent || question.Body != "Which one?\n- the first\n- the second" {
		t.Errorf("the question is %+v", question)
	}
	stillOpen := r.await(failed, 2)
	failure := stillOpen.Thread[1]
	saysWhy := strings.Contains(failure.Body, "failed, and the note stays open: no such file")
	if !stillOpen.IsOpen() || failure.Role != annotation.System || !saysWhy {
		t.Errorf("the failure is %+v", failure)
	}
	if a := r.await(dismissed, 2); a.Status != annotation.Dismissed || a.Thread[1].Body != "It is meant so." {
		t.Errorf("the dismissal is %+v", a.Thread)
	}
	ending := r.await(closed, 3).Thread[2]
	if !strings.Contains(ending.Body, "The run has ended. The note was resolved meanwhile") {
		t.Errorf("the ending is %+v", ending)
	}
}

func TestACollectedNoteRunsOnlyOnceItIsSent(t *testing.T) {
	r := newRig(t, "cat >> prompt", 0)
	held := &annotation.Annotation{ID: "held", Comment: "not yet", ProjectRoot: r.root, Held: true}
	held.URL = app + "/page"
	if err := r.notes.Add(t.Context(), held, nil); err != nil {
		t.Fatal(err)
	}
	if _, err := r.notes.Post(t.Context(), held.ID, annotation.Person, annotation.Reply, "one more thing"); err != nil {
		t.Fatal(err)
	}

	r.await(r.add(app, "sent"), 2)
	if strings.Contains(r.read("prompt"), "not yet") {
		t.Error("the agent got a note that was never sent")
	}
}

func TestACorrectionDuringARunGetsAnother(t *testing.T) {
	r := newRig(t, untilReleased+"cat > prompt; echo NOTE 1 resolved: done", 0)
	replied := r.add(app, "blue")
	r.await(replied, 1)
	if _, err := r.notes.Post(t.Context(), replied, annotation.Person, annotation.Reply, "no, green"); err != nil {
		t.Fatal(err)
	}
	r.release()

	a := r.await(replied, 5)
	if a.Status != annotation.Resolved || !strings.Contains(a.Thread[2].Body, "corrected during the run") {
		t.Errorf("%+v", a.Thread)
	}
	if !strings.Contains(r.read("prompt"), "> no, green") {
		t.Errorf("the last prompt was %s", r.read("prompt"))
	}
}

func TestTheAgentGetsTheReferencePicture(t *testing.T) {
	r := newRig(t, `sed -n 's/^Picture: //p' | xargs cat > pictures`, 0)
	a := &annotation.Annotation{ID: "shown", ProjectRoot: r.root}
	a.URL = app + "/page"
	a.CropURL = annotation.PictureURL(a.ID, annotation.CropName)
	a.ReferenceURL = annotation.PictureURL(a.ID, annotation.ReferenceName)
	pictures := annotation.Pictures{annotation.CropName: []byte("page,"), annotation.ReferenceName: []byte("design")}
	if err := r.notes.Add(t.Context(), a, pictures); err != nil {
		t.Fatal(err)
	}

	r.await(a.ID, 2)
	if got := r.read("pictures"); got != "page,design" {
		t.Errorf("the agent read %q", got)
	}
}

func TestCursorKeepsItsSandbox(t *testing.T) {
	got := strings.Join(arguments("cursor", ""), " ")
	if !strings.Contains(got, "--sandbox enabled") || strings.Contains(got, "--force") {
		t.Error(got)
	}
}

func FuzzVerdict(f *testing.F) {
	f.Add("```\n**NOTE 1 question:** a\nb\n```\nNOTE 2 failed")
	f.Add("NOTE 1 resolved")
	f.Add("")
	f.Fuzz(func(t *testing.T, answer string) {
		found := verdictOn(answer, 1)
		if found.kind == "" && found.message != "" {
			t.Errorf("%q gives a message with no verdict: %q", answer, found.message)
		}
		var note annotation.Annotation
		if err := note.Post(annotation.System, annotation.Run, found.message); err != nil {
			t.Errorf("%q gives a message that cannot be posted: %v", answer, err)
		}
	})
}
