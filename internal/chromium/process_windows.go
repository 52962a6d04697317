package chromium

import (
	"context"
	"errors"
	"net/url"
	"os"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"sightline/internal/chromium/debugport"
)

// connect starts the browser on a loopback port, because os/exec cannot pass extra pipes on Windows.
func (p *Process) connect(ctx context.Context) (*Transport, error) {
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-port=0")
	if err := p.start(); err != nil {
		return nil, err
	}
	if job, err := lifeline(); err == nil {
		_ = p.cmd.Process.WithHandle(
			func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) },
		)
	}
	for {
		if found := debugport.Addresses(p.Profile.Dir); len(found) > 0 {
			p.Endpoint, _ = url.Parse(found[0])
			return Dial(ctx, p.Endpoint)
		}
		select {
		case <-p.exited:
			return nil, errors.New("it exited")
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// lifeline is a job whose processes Windows ends with this one, even if that is killed.
var lifeline = sync.OnceValues(func() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(
		job,
		windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)),
		uint32(unsafe.Sizeof(limits)),
	)
	return job, err
})

func (p *Process) kill() { _ = p.cmd.Process.Kill() }

// isOurs is true, since each user has a temporary folder of their own.
func isOurs(os.FileInfo) bool { return true }
