package session

import (
	"strings"

	"sightline/internal/page/drive"
	"sightline/internal/page/source/project"
)

// This file holds what the workbench needs to know of a session, beyond what an agent does.

// PicturePrefix begins the name of a session that was opened for a pasted picture.
const PicturePrefix = "picture-"

// ShowsPastedPicture reports a session that was opened for a pasted picture, and has not gone on to another page.
func (s *Session) ShowsPastedPicture() bool {
	if !strings.HasPrefix(s.Name, PicturePrefix) {
		return false
	}
	origin := project.Origin(s.URL())

	s.mu.Lock()
	defer s.mu.Unlock()
	site := s.sites[htmlSite]
	return site != nil && origin == "http://"+site.Host
}

// Downloads lists the files that the session's pages have sent, oldest first.
func (s *Session) Downloads() []drive.Download {
	var downloads []drive.Download
	for _, download := range s.Context().Downloads() {
		downloads = append(downloads, drive.Download{Download: download, URL: s.DownloadURL(download.ID)})
	}
	return downloads
}

// HoldLogin records that the session goes on from the kept login of a name.
func (s *Session) HoldLogin(name string) { s.heldLogins.Store(name, true) }

// HoldsLogin reports whether the session's cookies are a later state of a kept login, and so may replace it.
func (s *Session) HoldsLogin(name string) bool {
	_, holds := s.heldLogins.Load(name)
	return holds
}
