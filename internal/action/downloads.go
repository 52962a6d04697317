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

func (s *Service) downloads(_ context.Context, call Call, _ nothing) (list downloadList, _ error) {
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return list, err
	}
	for _, d := range found.Context().Downloads() {
		list.Downloads = append(list.Downloads, drive.Download{Download: d, URL: found.DownloadURL(d.ID)})
	}
	return list, nil
}

// OpenDownload waits for a session's download to end, and gives it as a stream. The File has its name and type only.
func (s *Service) OpenDownload(ctx context.Context, session, id string) (File, *os.File, error) {
	found, err := s.Sessions.Find(session)
	if err != nil {
		return File{}, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.Settings.ActionTimeout)
	defer cancel()
	info, file, err := found.Context().OpenDownload(ctx, id)
	return File{
		Name: info.Name,
		Type: cmp.Or(mime.TypeByExtension(path.Ext(info.Name)), "application/octet-stream"),
	}, file, err
}

func (s *Service) download(ctx context.Context, call Call, in named) (File, error) {
	whole, file, err := s.OpenDownload(ctx, call.ID, in.Name)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	whole.Data, err = io.ReadAll(file)
	return whole, err
}
