package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"reflect"
	"runtime/debug"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
)

const (
	maxBodyBytes, maxUploadBytes = 1 << 20, 64 << 20
	// Large requests wait for each other beyond this many bytes in all, for up to uploadQueueTime.
	uploadRoom, uploadQueueTime = 2 * maxUploadBytes, 30 * time.Second
)

var errBodyTooLarge = fault.New(
	fault.TooLarge,
	"the request is over the limit of 1 MiB, or of 64 MiB with files, drawings or a saved login",
)

// makeRoom refuses a body by the length that it declares, and holds a large one back while others fill the memory.
func (s *server) makeRoom(c echo.Context, uploads bool) (release func(), _ error) {
	length := c.Request().ContentLength
	if length > maxUploadBytes || length > maxBodyBytes && !uploads {
		return nil, errBodyTooLarge
	}
	if length <= maxBodyBytes {
		return func() {}, nil
	}
	waiting, cancel := context.WithTimeout(s.streams, uploadQueueTime)
	defer cancel()
	if s.uploads.Acquire(waiting, length) != nil {
		return nil, fault.New(fault.Busy, "other large requests are still running; try again shortly")
	}
	restore := collectSooner()
	return func() {
		restore()
		s.uploads.Release(length)
	}, nil
}

var largeRequests struct {
	sync.Mutex
	count, usualPercent int
}

// collectSooner stops Go from letting garbage grow as large as the large requests that are in memory.
func collectSooner() (restore func()) {
	l := &largeRequests
	l.Lock()
	defer l.Unlock()
	l.count++
	if l.count == 1 {
		l.usualPercent = debug.SetGCPercent(10)
	}
	return func() {
		l.Lock()
		defer l.Unlock()
		l.count--
		if l.count == 0 {
			debug.SetGCPercent(l.usualPercent)
		}
	}
}

func (s *server) readBody(c echo.Context, a action.Action) ([]byte, error) {
	limit := int64(maxBodyBytes)
	if a.Uploads {
		limit = maxUploadBytes
	}
	body, err := s.readUpTo(c, limit)
	if err != nil || len(body) <= maxBodyBytes {
		return body, err
	}
	plainSize, err := schema.Measure(body, a.Input)
	if err == nil && plainSize > maxBodyBytes {
		return nil, errBodyTooLarge
	}
	return body, err
}

// readUpTo holds a body in memory only once. When the service stops, it waits no longer for the rest.
func (s *server) readUpTo(c echo.Context, limit int64) ([]byte, error) {
	r := c.Request()
	defer context.AfterFunc(s.streams, func() {
		_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(stopGrace))
	})()
	body := http.MaxBytesReader(c.Response(), r.Body, limit)
	var parts [][]byte
	for size := cmp.Or(max(r.ContentLength, 0), 32<<10) + 1; ; size = maxBodyBytes {
		part := make([]byte, size)
		n, err := fill(body, part)
		parts = append(parts, part[:n])
		_, over := errors.AsType[*http.MaxBytesError](err)
		switch {
		case over:
			return nil, errBodyTooLarge
		case errors.Is(err, io.EOF) && len(parts) == 1:
			return parts[0], nil
		case errors.Is(err, io.EOF):
			return bytes.Join(parts, nil), nil
		case err != nil:
			return nil, fault.New(fault.Invalid, "the request broke off: %v", err)
		}
	}
}

// fill is io.ReadFull, except that it tells a body that has ended from one that broke off.
func fill(from io.Reader, into []byte) (n int, err error) {
	for n < len(into) && err == nil {
		var read int
		read, err = from.Read(into[n:])
		n += read
	}
	return n, err
}

// bounded gives another handler a body that has been read under the same limits.
func (s *server) bounded(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		release, err := s.makeRoom(c, true)
		if err != nil {
			return err
		}
		defer release()
		body, err := s.readUpTo(c, maxUploadBytes)
		if err == nil {
			_, err = schema.Measure(body, reflect.TypeFor[any]())
		}
		if err != nil {
			return err
		}
		c.Request().Body = io.NopCloser(bytes.NewReader(body))
		return next(c)
	}
}
