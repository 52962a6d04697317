package api

import (
	"bytes"
	"mime"
	"net/http"
	"net/url"
	"strconv"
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
		release, err := s.makeRoom(c, a.Uploads)
		if err != nil {
			return err
		}
		defer release()
		input, err := s.inputOf(c, a)
		if err != nil {
			return err
		}
		ctx := c.Request().Context()
		if a.Name == "watch_annotations" || a.Name == "ask" { // it would hold up a stop
			var cancel func()
			ctx, cancel = s.untilStop(c)
			defer cancel()
		}
		reply, err := s.service.Call(
			ctx,
			action.Call{Action: a.Name, ID: pathValue(c, "id"), Input: input, Client: clientOf(c)},
		)
		if err != nil {
			return err
		} else if reply.File == nil {
			return c.JSONBlob(a.Status, reply.JSON)
		}
		header := c.Response().Header()
		// A download is the page's content, and must never run with the workbench's origin.
		header.Set("Content-Security-Policy", "sandbox")
		if reply.File.Name != "" {
			header.Set(
				"Content-Disposition",
				mime.FormatMediaType("attachment", map[string]string{"filename": reply.File.Name}),
			)
		}
		if keep := reply.File.KeepFor; keep > 0 {
			header.Set("Cache-Control", "max-age="+strconv.Itoa(int(keep.Seconds())))
		}
		reply.File.WriteRemarks(header)
		if reply.File.Tag != "" {
			header.Set("Cross-Origin-Resource-Policy", "cross-origin")
			header.Set("ETag", reply.File.Tag)
			header.Set("Content-Type", reply.File.Type)
			http.ServeContent(c.Response(), c.Request(), "", time.Time{}, bytes.NewReader(reply.File.Data))
			return nil
		}
		return c.Blob(a.Status, reply.File.Type, reply.File.Data)
	}
}

func (s *server) inputOf(c echo.Context, a action.Action) ([]byte, error) {
	if a.Method == http.MethodGet {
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
	return s.readBody(c, a)
}
