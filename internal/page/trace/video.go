package trace

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/child"
	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/base/scrub"
	"sightline/internal/page/picture"
)

const (
	maxVideoBytes = 48 << 20
	// A still page is shown no longer than this, so that an agent's thinking takes no time in the video.
	longestFrame = 2 * time.Second
	lastFrame    = time.Second
)

var codecOptions = map[string][]string{
	"webm": {"-c:v", "libvpx", "-deadline", "realtime", "-b:v", "1M"},
	"mp4":  {"-preset", "veryfast", "-movflags", "+faststart"},
}

type frame struct {
	jpeg []byte
	at   time.Time
}

// video keeps a session's newest frames. They may be read only once its film has stopped.
type video struct {
	film   *film
	ffmpeg string
	frames []frame
	bytes  int
}

func startVideo(currentTab func() *browser.Tab) (*video, error) {
	ffmpeg, err := exec.LookPath("ffmpeg")
	if err != nil {
		const advice = "install it with your package manager, or take the trace as html"
		return nil, fault.New(fault.Invalid, "a video needs ffmpeg on the service's PATH; %s", advice)
	}
	v := &video{ffmpeg: ffmpeg}
	v.film = startFilm(currentTab, v.add)
	return v, nil
}

func (v *video) add(jpeg []byte) {
	v.frames = append(v.frames, frame{jpeg: jpeg, at: time.Now()})
	v.bytes += len(jpeg)
	for v.bytes > maxVideoBytes {
		v.bytes -= len(v.frames[0].jpeg)
		v.frames = slices.Delete(v.frames, 0, 1)
	}
}

// encode stops the film, and writes a webm or an mp4.
func (v *video) encode(ctx context.Context, format string) ([]byte, error) {
	err := poll.Sleep(ctx, 2*frameInterval) // for the last step's frame
	v.film.stop()
	if err != nil {
		return nil, err
	}
	if len(v.frames) == 0 {
		return nil, fault.New(fault.Conflict, "the page has drawn no frame since the trace began")
	}
	filter, err := v.fitFilter()
	if err != nil {
		return nil, err
	}

	dir, err := os.MkdirTemp("", "sightline-video-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	const list = "list"
	if err := v.writeFrames(dir, list); err != nil {
		return nil, err
	}

	output := "video." + format
	input := []string{"-v", "error", "-f", "concat", "-i", list, "-vf", filter}
	cmd := exec.CommandContext(ctx, v.ffmpeg, slices.Concat(input, codecOptions[format], []string{output})...)
	cmd.Dir = dir
	cmd.Env = child.Environment(cmd)
	if complaint, err := cmd.CombinedOutput(); err != nil {
		return nil, fault.New(fault.Internal, "ffmpeg failed (%v): %s", err, scrub.Line(string(complaint), 300))
	}
	return os.ReadFile(filepath.Join(dir, output))
}

// fitFilter brings every frame to the last one's size, rounded down to the even numbers that the codecs need.
func (v *video) fitFilter() (string, error) {
	size, err := picture.Dimensions(v.frames[len(v.frames)-1].jpeg)
	if err != nil {
		return "", fmt.Errorf("reading the last frame: %w", err)
	}
	even := fmt.Sprintf("%d:%d", size.Width/2*2, size.Height/2*2)
	return "scale=" + even + ":force_original_aspect_ratio=decrease,pad=" + even + ",fps=10,format=yuv420p", nil
}

// writeFrames writes a file for each frame, and their list for ffmpeg's concat format.
func (v *video) writeFrames(dir, listName string) error {
	var list strings.Builder
	var name string
	for i, f := range v.frames {
		shown := lastFrame
		if i+1 < len(v.frames) {
			shown = min(v.frames[i+1].at.Sub(f.at), longestFrame)
		}
		name = fmt.Sprintf("%d.jpg", i)
		fmt.Fprintf(&list, "file %s\nduration %.3f\n", name, shown.Seconds())
		if err := os.WriteFile(filepath.Join(dir, name), f.jpeg, 0o600); err != nil {
			return err
		}
	}
	fmt.Fprintf(&list, "file %s\n", name) // ffmpeg ignores the last file's duration
	return os.WriteFile(filepath.Join(dir, listName), []byte(list.String()), 0o600)
}
