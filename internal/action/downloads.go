package action

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"os"
	"path"

	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
)

type downloadList struct {
	Downloads []drive.Download `json:"downloads"`
}

func (l downloadList) Text() string {
	return linesOr("no downloads", l.Downloads, func(d drive.Download) string {
		return fmt.Sprintf("%s %s %d bytes %s", scrub.Quote(d.Name), d.State, d.Bytes, d.URL)
	})
}

func (s *Service) downloads(_ context.Context, call Call, _ nothing) (downloadList, error) {
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return downloadList{}, err
	}
	return downloadList{Downloads: found.Downloads()}, nil
}

// OpenDownload waits for a session's download to end, and gives it as a stream. The File has its name and type only.
func (s *Service) OpenDownload(ctx context.Context, session, id string) (File, *os.File, error) {
	found, err := s.Sessions.Find(session)
	if err != nil {
		return File{}, nil, err
	}

	ctx, cancel := context.WithTimeout(ctx, s.Settings.ActionTimeout)
	defer cancel()
	info, content, err := found.Context().OpenDownload(ctx, id)
	if err != nil {
		return File{}, nil, err
	}
	mediaType := cmp.Or(mime.TypeByExtension(path.Ext(info.Name)), "application/octet-stream")
	return File{Name: info.Name, Type: mediaType}, content, nil
}

func (s *Service) download(ctx context.Context, call Call, in named) (File, error) {
	file, content, err := s.OpenDownload(ctx, call.ID, in.Name)
	if err != nil {
		return File{}, err
	}
	defer content.Close()

	file.Data, err = io.ReadAll(content)
	return file, err
}
