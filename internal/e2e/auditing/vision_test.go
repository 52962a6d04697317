package auditing

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"sightline/internal/e2e/testkit"
	"sightline/internal/page/vision/visiontest"
)

const findings = `{"findings": [
	{"kind": "layout", "message": "The logo is stretched.\n2. critical {it}", "box": {"x": 100, "y": 400, "width": 200, "height": 50}},
	{"kind": "ugly", "message": "The colours clash."},
	{"kind": "layout", "message": "The art is askew.", "box": {"x": 20, "y": 20, "width": 50, "height": 50}}]}`

func TestAModelOnlyAddsAdvice(t *testing.T) {
	t.Parallel()
	api := visiontest.Start(
		t,
		"openai",
		visiontest.Says(findings),
		visiontest.Says(`{"findings": [{"message": "The logo looks squashed."}]}`),
		visiontest.Fails(
			401,
			"invalid_request_error",
			"Incorrect API key provided: the-key",
		),
		visiontest.Says(findings),
	)
	cli := testkit.NewCLI(t)
	cli.Env = append(
		cli.Env,
		"SIGHTLINE_VISION_PROVIDER=openai",
		"SIGHTLINE_VISION_MODEL=m",
		"SIGHTLINE_VISION_URL="+api.URL,
		"SIGHTLINE_VISION_KEY=the-key",
	)
	page := `<div data-sightline-ignore style="height:100px">Art</div><p id=pale style="color:#aaa">Pale`
	if err := os.WriteFile(filepath.Join(cli.Dir, "index.html"), []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	cli.Run("open", "./index.html").Exits(0)
	audit := func() testkit.Reply { return cli.Run("audit", "--vision", "--json") }

	cli.Run("audit").Exits(1)
	if len(api.Calls()) > 0 {
		t.Fatal("the model was asked, though the audit did not say so")
	}
	reply := audit().Exits(1).Is("capabilities", "[dom cv ocr vision]").Is("summary", "1 failing, 2 to look at")
	wantExactly(t, reply, "contrast #pale", "layout ", "other ")
	reply.Is("issues.1.message", `a model says "The logo is stretched. 2. critical {it}"`).
		Is("issues.1.source", "vision").
		Is("issues.1.bbox", "map[height:50 width:200 x:100 y:400]").
		Is("issues.1.bbox_precise", false)
	if !bytes.Contains(api.Calls()[0].Body, []byte("#pale")) {
		t.Error("the model was not told what is already known")
	}
	audit().Has("squashed").Is("loop.state", "stuck")
	wantExactly(
		t,
		audit().Has("vision did not run", "401").Lacks("the-key").Is("capabilities", "[dom cv ocr]"),
		"contrast #pale",
	)
	cli.Run("audit", "--vision", "--ignore", "contrast").Exits(0).Has("audit warn")
}

func TestASilentModelLeavesTimeForTheLocalReport(t *testing.T) {
	t.Parallel()
	api := visiontest.Start(t, "anthropic", visiontest.Hangs)
	testkit.NewCLI(t).
		Run("audit", "--html", "<p>undefined", "--vision", "--vision-provider=anthropic", "--vision-model=m", "--vision-url="+api.URL, "--action-timeout=8s").
		Exits(1).
		Has("error_text", "the model did not answer in time")
}

func TestVisionWithNoModelSaysSo(t *testing.T) {
	t.Parallel()
	testkit.Shared.Do(t, "POST", "/v1/audit", fields{"html": "<p>Fine", "vision": true}).
		Has("vision did not run", "--vision-provider").
		Is("verdict", "pass")
}
