package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"reflect"
	"time"

	"github.com/labstack/echo/v4"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
)

const (
	maxBodyBytes   = 1 << 20
	maxUploadBytes = 64 << 20
	// Large requests wait for each other beyond uploadRoom bytes in all, for up to uploadQueueTime.
	uploadRoom      = 2 * maxUploadBytes
	uploadQueueTime = 30 * time.Second
)

var errBodyTooLarge = fault.New(
	fault.TooLarge,
	"the request is over the limit of 1 MiB, or of 64 MiB with files, drawings or a saved login",
)

// body is a request's body in memory.
type body struct {
	data []byte
	// release gives up its room, once nothing uses the data.
	release func()
}

// receive reads a request's body, which may be large only if it is for an upload.
func (s *server) receive(c echo.Context, isUpload bool) (body, error) {
	request := c.Request()
	length := request.ContentLength
	if length > maxUploadBytes || length > maxBodyBytes && !isUpload {
		return body{}, errBodyTooLarge
	}

	// When the service stops, it waits no longer for the rest.
	stopWatching := context.AfterFunc(s.streams, func() {
		_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(stopGrace))
	})
	defer stopWatching()

	if length > maxBodyBytes {
		return s.receiveLarge(request.Body, length)
	}
	start, err := io.ReadAll(io.LimitReader(request.Body, maxBodyBytes+1))
	switch {
	case err != nil:
		return body{}, brokeOff(err)
	case len(start) <= maxBodyBytes:
		return body{data: start, release: func() {}}, nil
	case !isUpload:
		return body{}, errBodyTooLarge
	}

	// It has declared no length, so it needs room for the largest that it may turn out to be.
	return s.receiveLarge(io.MultiReader(bytes.NewReader(start), request.Body), maxUploadBytes)
}

func brokeOff(err error) error { return fault.New(fault.Invalid, "the request broke off: %v", err) }

// receiveLarge waits while other large bodies fill the memory, and then holds this one only once.
func (s *server) receiveLarge(from io.Reader, most int64) (body, error) {
	waiting, cancel := context.WithTimeout(s.streams, uploadQueueTime)
	defer cancel()
	if s.uploads.Acquire(waiting, most) != nil {
		return body{}, fault.New(fault.Busy, "other large requests are still running; try again shortly")
	}
	s.collector.hurry()
	release := func() {
		s.collector.relax()
		s.uploads.Release(most)
	}

	data, err := readAtMost(from, most)
	if err != nil {
		release()
		return body{}, err
	}
	return body{data: data, release: release}, nil
}

// readAtMost allocates once, where io.ReadAll would copy as it grows.
func readAtMost(from io.Reader, most int64) ([]byte, error) {
	data := make([]byte, most+1)
	length := 0
	for {
		n, err := from.Read(data[length:])
		length += n
		switch {
		case length == len(data):
			return nil, errBodyTooLarge
		case errors.Is(err, io.EOF):
			return data[:length], nil
		case err != nil:
			return nil, brokeOff(err)
		}
	}
}

// checkPlainSize lets only the fields that hold files make a request large.
func checkPlainSize(data []byte, input reflect.Type) error {
	if len(data) <= maxBodyBytes {
		return nil
	}
	plainSize, err := schema.Measure(data, input)
	if err == nil && plainSize > maxBodyBytes {
		return errBodyTooLarge
	}
	return err
}

// bounded gives another handler a body that has been read under the same limits.
func (s *server) bounded(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		received, err := s.receive(c, true)
		if err != nil {
			return err
		}
		defer received.release()

		if _, err := schema.Measure(received.data, reflect.TypeFor[any]()); err != nil {
			return err
		}
		c.Request().Body = io.NopCloser(bytes.NewReader(received.data))
		return next(c)
	}
}
