package surfaces

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"sightline/internal/e2e/testkit"
)

func project(t *testing.T) (root, file string) {
	root, _ = filepath.EvalSymlinks(t.TempDir())
	file = filepath.Join(root, "index.html")
	_ = os.WriteFile(file, []byte("<!doctype html>\n<h1>Hello</h1>\n<button>Save</button>\n"), 0o600)
	return root, file
}

func TestANotesLife(t *testing.T) {
	service := testkit.Start(t, nil)
	_, file := project(t)
	p := service.Open(t, fields{"file_path": file})
	note := service.Do(t, "POST", "/v1/annotations", fields{"session": p.ID, "target": "h1", "comment": "Louder'); --", "severity": "minor"}).
		Is("status", "pending").
		Is("number", 1).
		Has("index.html:2:1 · #1 · fix · minor · pending · id n", "\n> Louder'); --")
	at := "/v1/annotations/" + note.String("id")
	service.Do(t, "POST", at+"/acknowledge", nil).OK()
	service.Do(t, "POST", at+"/acknowledge", nil).Is("status", "acknowledged")
	service.Do(t, "PATCH", at, fields{"intent": "change"}).Is("intent", "change").Is("severity", "minor")
	service.Do(t, "PATCH", at, fields{"comment": strings.Repeat("é", 4001)}).Fails("invalid")
	service.Do(t, "POST", at+"/reply", fields{"message": "How loud?"}).Is("thread.0.role", "agent")
	_ = os.WriteFile(file, []byte("<h1>HELLO!</h1>"), 0o600)
	resolved := service.Do(t, "POST", at+"/resolve", fields{"summary": "Done"}).Is("status", "resolved")
	if bytes.Equal(
		service.Do(t, "GET", resolved.String("after_url"), nil).OK().Body,
		service.Do(t, "GET", note.String("crop_url"), nil).OK().Body,
	) {
		t.Fatal("the after picture is the same as the one before")
	}
	service.Do(t, "POST", at+"/dismiss", nil).Fails("conflict")
	service.Do(t, "GET", "/v1/annotations?status=pending", nil).Is("annotations", "[]")
	service.Do(t, "POST", at+"/reopen", nil).Is("status", "pending").Is("after_url", nil)
	_ = os.WriteFile(file, []byte("<p>Gone"), 0o600)
	service.Do(t, "DELETE", "/v1/sessions/"+p.ID, nil)
	service.Do(t, "POST", at+"/resolve", nil).
		Is("after_url", nil).
		Has("No after picture: the element is not on the page")
	service.Do(t, "DELETE", at, nil).OK()
	service.Do(t, "GET", note.String("crop_url"), nil).Fails("not_found")

	request, _ := http.NewRequestWithContext(t.Context(), "GET", service.URL+"/v1/events", nil)
	request.Header = http.Header{"Authorization": {"Bearer " + testkit.Token}, "Last-Event-Id": {"1"}}
	events, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer events.Body.Close()
	var stream string
	for lines := bufio.NewScanner(events.Body); !strings.Contains(stream, "annotation.deleted") && lines.Scan(); {
		stream += lines.Text() + "\n"
	}
	if strings.Contains(stream, "annotation.created") || !strings.Contains(stream, "id: 2\nevent: annotation.updated") {
		t.Fatal(stream)
	}
}

func TestANoteOnAStaleCaptureIsKept(t *testing.T) {
	service := testkit.Start(t, nil)
	p := service.Open(t, fields{"html": "<h1>Hello</h1>"})
	capture := p.Do("capture", nil).Get("capture_id")
	p.Do("navigate", fields{"history": "reload"})
	note := service.Do(t, "POST", "/v1/annotations", fields{"session": p.ID, "capture_id": capture, "point": fields{"x": 20, "y": 30}}).
		Is("image_only", true).
		Has("replaced")
	service.Do(t, "GET", note.String("crop_url"), nil).OK()
}

func TestNoAnsweredNoteIsLostWhenTheServiceIsKilled(t *testing.T) {
	cli := testkit.NewCLI(t)
	temporary := t.TempDir()
	cli.Env = append(cli.Env, "TMPDIR="+temporary)
	serve := cli.Command("serve")
	output, _ := serve.StdoutPipe()
	if err := serve.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(output).ReadString('\n')
	p := cli.Service().Do(t, "POST", "/v1/sessions", fields{"html": "<h1>Hello</h1>", "name": "s"}).OK()
	body, _ := json.Marshal(
		fields{
			"session":    p.Get("id"),
			"capture_id": cli.Service().Do(t, "POST", "/v1/sessions/s/capture", nil).Get("capture_id"),
			"point":      fields{"x": 20, "y": 30},
		},
	)
	answered := make(chan string, 1000)
	var writers sync.WaitGroup
	for range 6 {
		writers.Go(func() {
			for range 100 {
				request, _ := http.NewRequest("POST", cli.Service().URL+"/v1/annotations", bytes.NewReader(body))
				request.Header.Set("Authorization", "Bearer "+testkit.Token)
				response, err := http.DefaultClient.Do(request)
				if err != nil {
					return
				}
				var note struct{ ID string }
				if json.NewDecoder(response.Body).Decode(&note) == nil && response.StatusCode == http.StatusCreated {
					answered <- note.ID
				}
				_ = response.Body.Close()
			}
		})
	}
	testkit.Eventually(t, "notes were written", func() bool { return len(answered) >= 25 })
	_ = serve.Process.Kill()
	_ = serve.Wait()
	writers.Wait()
	close(answered)
	cli.Run("notes").Exits(0).Has("#25")
	for id := range answered {
		cli.Service().
			Do(t, "GET", cli.Service().Do(t, "GET", "/v1/annotations/"+id, nil).OK().String("crop_url"), nil).
			OK()
	}
	cli.Run("open", "--html", "<p>Again").Exits(0)
	cli.Run("stop").Exits(0)
	if left, _ := filepath.Glob(filepath.Join(temporary, "sightline-profile-*")); len(left) > 0 {
		t.Fatalf("profiles were left: %v", left)
	}
}
