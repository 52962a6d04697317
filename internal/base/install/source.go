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
	if err != nil || !isWeb(base) {
		return Source{}, fault.New(
			fault.Invalid,
			"--%s must be an http or https address, such as https://mirror.example.com/path",
			flag,
		)
	}
	return Source{Base: base, Flag: flag}, nil
}

func isWeb(address *url.URL) bool {
	return address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// download is a file to fetch.
type download struct {
	// name is what a progress bar calls it, and path is where it lies below the source's base.
	name, path string
	limit      int64
}

func (d download) errTooLarge() error { return fmt.Errorf("it is larger than %d MiB", d.limit>>20) }

// download writes a file, and returns its SHA-256.
func (s Source) download(ctx context.Context, file download, to io.Writer) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := cmp.Or(s.Patience, 30*time.Second)
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("it sent nothing for %v", patience)) })
	defer silence.Stop()

	response, err := s.get(ctx, file)
	if err != nil {
		return "", s.notFetched(ctx, file, err)
	}
	defer response.Body.Close()

	sum := sha256.New()
	to = io.MultiWriter(to, sum)
	if s.Progress != nil {
		bar := s.Progress(file.name, response.ContentLength)
		defer bar.Close()
		to = io.MultiWriter(to, bar)
	}

	// Not io.Copy, which would not tell a full disk from a broken connection.
	buffer := make([]byte, 64<<10)
	var received int64
	for {
		silence.Reset(patience)
		n, readErr := response.Body.Read(buffer)
		received += int64(n)
		if received > file.limit {
			return "", s.notFetched(ctx, file, file.errTooLarge())
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return "", err
		}
		if readErr == io.EOF {
			return fmt.Sprintf("%x", sum.Sum(nil)), nil
		}
		if readErr != nil {
			return "", s.notFetched(ctx, file, readErr)
		}
	}
}

// get returns a response that is worth reading.
func (s Source) get(ctx context.Context, file download) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.Base.JoinPath(file.path).String(), nil)
	if err != nil {
		return nil, err
	}
	// Without DisableCompression, a .tgz that a mirror labels as gzip would arrive unpacked.
	client := http.Client{Transport: &http.Transport{Proxy: s.Proxy, DisableCompression: true, DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}

	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if response.ContentLength > file.limit {
		response.Body.Close()
		return nil, file.errTooLarge()
	}
	return response, nil
}

func (s Source) notFetched(ctx context.Context, file download, cause error) error {
	if withAddress, ok := errors.AsType[*url.Error](cause); ok {
		cause = withAddress.Err
	}
	return fault.New(
		fault.LoadFailed,
		"%s could not be fetched from %s: %v; try again, or name a mirror with --%s",
		file.path, s.Base.Host, cmp.Or(context.Cause(ctx), cause), s.Flag,
	)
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
