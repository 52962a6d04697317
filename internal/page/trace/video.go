package trace

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/child"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/picture"
)

const (
	frameInterval, maxVideoBytes = 100 * time.Millisecond, 48 << 20
	// A still page is shown no longer than this, so that an agent's thinking takes no time in the video.
	longestFrame = 2 * time.Second
)

type frame struct {
	jpeg []byte
	at   time.Time
}

// Video collects a session's frames. It keeps the newest 48 MB.
type Video struct {
	stop   context.CancelFunc
	done   chan struct{}
	frames []frame
}

func ffmpeg() (string, error) {
	path, err := exec.LookPath("ffmpeg")
	if err != nil {
		return "", fault.New(
			fault.Invalid,
			"a video needs ffmpeg on the service's PATH; install it with your package manager, or take the trace as html",
		)
	}
	return path, nil
}

// Film follows the current tab until Stop, or until its context ends.
func Film(current func() *browser.Tab) (*Video, error) {
	if _, err := ffmpeg(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	v := &Video{stop: stop, done: make(chan struct{})}
	go v.collect(ctx, current)
	return v, nil
}

func (v *Video) collect(ctx context.Context, current func() *browser.Tab) {
	defer close(v.done)
	tab, size := current(), 0
	viewer := tab.Film()
	defer func() { viewer.Close() }()
	for ; ctx.Err() == nil && tab.Context().Err() == nil; time.Sleep(frameInterval) {
		select {
		case jpeg := <-viewer.Frames():
			for v.frames, size = append(v.frames, frame{jpeg, time.Now()}), size+len(jpeg); size > maxVideoBytes; v.frames = v.frames[1:] {
				size, v.frames[0] = size-len(v.frames[0].jpeg), frame{}
			}
		default:
		}
		if viewer.Refresh(); current() != tab {
			viewer.Close()
			tab = current()
			viewer = tab.Film()
		}
	}
}

// Stop ends the collecting.
func (v *Video) Stop() {
	v.stop()
	<-v.done
}

// Encode stops, and writes a webm or an mp4.
func (v *Video) Encode(ctx context.Context, format string) ([]byte, error) {
	time.Sleep(2 * frameInterval) // for the last step's frame
	if v.Stop(); len(v.frames) == 0 {
		return nil, fault.New(fault.Conflict, "the page has drawn no frame since the trace began")
	}
	program, err := ffmpeg()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "sightline-video-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var list strings.Builder
	for i, f := range v.frames {
		shown := time.Second
		if i+1 < len(v.frames) {
			shown = min(v.frames[i+1].at.Sub(f.at), longestFrame)
		}
		fmt.Fprintf(&list, "file %d.jpg\nduration %.3f\n", i, shown.Seconds())
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".jpg")), f.jpeg, 0o600); err != nil {
			return nil, err
		}
	}
	fmt.Fprintf(&list, "file %d.jpg\n", len(v.frames)-1) // ffmpeg ignores the last file's duration
	if err := os.WriteFile(filepath.Join(dir, "list"), []byte(list.String()), 0o600); err != nil {
		return nil, err
	}
	size, _ := picture.Dimensions(v.frames[len(v.frames)-1].jpeg)
	fit := fmt.Sprintf(
		"scale=%[1]d:%[2]d:force_original_aspect_ratio=decrease,pad=%[1]d:%[2]d,fps=10,format=yuv420p",
		size.Width&^1,
		size.Height&^1,
	)
	codec := "-c:v libvpx -deadline realtime -b:v 1M"
	if format == "mp4" {
		codec = "-preset veryfast -movflags +faststart"
	}
	cmd := exec.CommandContext(
		ctx,
		program,
		strings.Fields("-v error -f concat -i list -vf "+fit+" "+codec+" video."+format)...)
	cmd.Dir, cmd.Env = dir, child.Environment(cmd)
	if said, err := cmd.CombinedOutput(); err != nil {
		return nil, fault.New(fault.Internal, "ffmpeg failed (%v): %s", err, scrub.Line(string(said), 300))
	}
	return os.ReadFile(filepath.Join(dir, "video."+format))
}
