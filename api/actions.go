package api

import (
	"bytes"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"sightline/internal/action"
	"sightline/internal/base/fault"
)

func clientOf(c echo.Context) string { return c.Request().Header.Get("Sightline-Client") }

func pathValue(c echo.Context, name string) string {
	value, err := url.PathUnescape(c.Param(name))
	if err != nil {
		return c.Param(name)
	}
	return value
}

func (s *server) handle(a action.Action) echo.HandlerFunc {
	return func(c echo.Context) error {
		received, err := s.receive(c, a.Uploads)
		if err != nil {
			return err
		}
		defer received.release()
		input, err := inputOf(c, a, received.data)
		if err != nil {
			return err
		}

		ctx := c.Request().Context()
		if a.OnlyWaits {
			var done func()
			ctx, done = s.untilStop(c)
			defer done()
		}
		call := action.Call{Action: a.Name, ID: pathValue(c, "id"), Input: input, Client: clientOf(c)}
		reply, err := s.service.Call(ctx, call)
		if err != nil {
			return err
		}

		if reply.File != nil {
			return sendFile(c, a.Status, reply.File)
		}
		return c.JSONBlob(a.Status, reply.JSON)
	}
}

// inputOf is the body or, for a GET, the fields of the address.
func inputOf(c echo.Context, a action.Action, data []byte) ([]byte, error) {
	if a.Method != http.MethodGet {
		return data, checkPlainSize(data, a.Input)
	}

	fields := map[string]string{}
	for name, values := range c.QueryParams() {
		fields[name] = values[0]
	}
	if name := pathValue(c, "name"); name != "" {
		fields = map[string]string{"name": name}
	}

	input, err := json.Marshal(fields)
	if err != nil {
		return nil, fault.New(fault.Invalid, "the query is not valid UTF-8")
	}
	return input, nil
}

func describeFile(header http.Header, file *action.File) {
	// A file may be a page's content, and must never run with the workbench's origin.
	header.Set("Content-Security-Policy", "sandbox")
	header.Set("Content-Type", file.Type)
	if file.Name != "" {
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	}
	if file.KeepFor > 0 {
		header.Set("Cache-Control", fmt.Sprintf("max-age=%d", int(file.KeepFor.Seconds())))
	}
	file.WriteRemarks(header)
}

func sendFile(c echo.Context, status int, file *action.File) error {
	describeFile(c.Response().Header(), file)
	if file.Tag == "" {
		return c.Blob(status, file.Type, file.Data)
	}

	// Only a signed picture has a tag, and that is made for other sites' pages.
	c.Response().Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
	c.Response().Header().Set("ETag", file.Tag)
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, bytes.NewReader(file.Data))
	return nil
}
