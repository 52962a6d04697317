package install

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"sightline/internal/base/fault"
)

// Source is a server to download from.
type Source struct {
	// Base is the maker's address, or a mirror's. It may hold a password, so messages name only its host.
	Base *url.URL
	// Flag is the one that names another source.
	Flag  string
	Proxy func(*http.Request) (*url.URL, error)
	// Progress, if set, gets a copy of each download. The size is -1 if the server gives none.
	Progress func(name string, size int64) io.WriteCloser
	// Patience is how long the server may send nothing, 30 s if zero. A slow download that goes on is never cut off.
	Patience time.Duration
}

// NewSource checks an address that was given with a flag.
func NewSource(flag, address string) (Source, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return Source{}, fault.New(
			fault.Invalid,
			"--%s must be an http or https address, such as https://mirror.example.com/path",
			flag,
		)
	}
	return Source{Base: base, Flag: flag}, nil
}

// download writes a file of at most limit bytes, and returns its SHA-256.
func (s Source) download(ctx context.Context, name, path string, limit int64, to io.Writer) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := cmp.Or(s.Patience, 30*time.Second)
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("it sent nothing for %v", patience)) })
	defer silence.Stop()
	failed := func(cause error) (string, error) {
		if withAddress, ok := errors.AsType[*url.Error](cause); ok {
			cause = withAddress.Err
		}
		return "", fault.New(
			fault.LoadFailed,
			"%s could not be fetched from %s: %v; try again, or name a mirror with --%s",
			path,
			s.Base.Host,
			cmp.Or(context.Cause(ctx), cause),
			s.Flag,
		)
	}
	tooLarge := fmt.Errorf("it is larger than %d MiB", limit>>20)

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.Base.JoinPath(path).String(), nil)
	if err != nil {
		return failed(err)
	}
	// Without DisableCompression, a .tgz that a mirror labels as gzip would arrive unpacked.
	client := http.Client{Transport: &http.Transport{Proxy: s.Proxy, DisableCompression: true, DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return failed(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return failed(fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	} else if response.ContentLength > limit {
		return failed(tooLarge)
	}
	sum := sha256.New()
	to = io.MultiWriter(to, sum)
	if s.Progress != nil {
		bar := s.Progress(name, response.ContentLength)
		defer bar.Close()
		to = io.MultiWriter(to, bar)
	}
	// Not io.Copy, which would not tell a full disk from a broken connection.
	for buffer := make([]byte, 64<<10); ; {
		silence.Reset(patience)
		n, readErr := response.Body.Read(buffer)
		if limit -= int64(n); limit < 0 {
			return failed(tooLarge)
		} else if _, err := to.Write(buffer[:n]); err != nil {
			return "", err
		} else if readErr == io.EOF {
			return fmt.Sprintf("%x", sum.Sum(nil)), nil
		} else if readErr != nil {
			return failed(readErr)
		}
	}
}

func (s Source) wrongSum(file, got, want string) error {
	return fault.New(
		fault.LoadFailed,
		"%s from %s has the SHA-256 %s, not %s, so it was not installed; try again, or name another source with --%s",
		file,
		s.Base.Host,
		got,
		want,
		s.Flag,
	)
}
