package action

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"

	"sightline/browser"
	"sightline/internal/base/userfile"
	"sightline/internal/base/weburl"
	"sightline/internal/page/drive"
	"sightline/internal/page/source/project"
	"sightline/internal/session"
)

// This file holds how a page opens for a person: with the login and the size that are kept for its site.

const sizesFolder = "sizes"

// keptForSite is what a person had on a site before. The zero value is nothing.
type keptForSite struct {
	login     *session.SavedLogin
	loginPath string
	size      *browser.Size
	// problem says why the login could not be read.
	problem string
}

// sitePath is where something is kept for a project at an address. Another project on the same port has another.
func (s *Service) sitePath(folder string, site project.Site) string {
	digest := sha256.Sum256([]byte(site.Origin + "\n" + site.Root.Dir))
	return filepath.Join(s.Settings.DataDir, folder, fmt.Sprintf("%.12x.json", digest))
}

func writeKept(path string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return userfile.WritePrivate(path, encoded)
}

// readKept gives nil if nothing is kept there.
func readKept[T any](path string) (*T, error) {
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	var value T
	if err := json.Unmarshal(stored, &value); err != nil {
		return nil, err
	}
	return &value, nil
}

// keptFor gives what is kept for the site that a person opens. An agent's sessions get none of it.
func (s *Service) keptFor(ctx context.Context, call Call, opening session.Page) keptForSite {
	if call.Client != Workbench || opening.URL == "" || s.Settings.DataDir == "" {
		return keptForSite{}
	}
	address, err := weburl.Resolve(opening.URL, "")
	if err != nil {
		return keptForSite{} // opening it says what is wrong, or it is a path on the site in view
	}

	site := s.projectAt(ctx, address)
	kept := keptForSite{loginPath: s.sitePath(loginsFolder, site)}
	kept.login, err = readKept[session.SavedLogin](kept.loginPath)
	if err != nil {
		kept.problem = fmt.Sprintf("the kept login cannot be read, so the page is signed out: %v", err)
	}
	kept.size, err = readKept[browser.Size](s.sitePath(sizesFolder, site))
	if err != nil {
		s.Log.Warn("the kept size cannot be read", zap.Error(err))
	}
	return kept
}

// fillIn adds what is kept to the options of a new session, where the caller has not chosen otherwise.
func (k keptForSite) fillIn(options session.Options) session.Options {
	if options.StorageState == nil {
		options.StorageState = k.login
	}
	if k.size != nil && !options.Viewport.Given && options.Device == "" {
		options.Viewport = drive.Viewport{Given: true, Size: *k.size}
	}
	return options
}

// keepSize remembers the size that a person has chosen, for when they next open the site.
func (p page) keepSize(ctx context.Context) {
	address := p.URL()
	// What the service serves itself has another port after a restart.
	isLasting := strings.HasPrefix(address, "http") && p.FileAt(address) == "" && !p.ShowsPastedPicture()
	if !isLasting || p.service.Settings.DataDir == "" {
		return
	}

	path := p.service.sitePath(sizesFolder, p.Project(ctx, address))
	if err := writeKept(path, p.Context().Device().Viewport); err != nil {
		p.service.Log.Warn("the size will not outlast a restart", zap.Error(err))
	}
}

// typedPage reads what a person has typed in the address bar, which may be a local file.
func (s *Service) typedPage(call Call, opening session.Page) session.Page {
	if call.Client != Workbench || opening.URL == "" {
		return opening
	}

	typed := strings.TrimSpace(opening.URL)
	if strings.HasPrefix(typed, "file://") && !s.Settings.AllowFiles {
		return session.Page{FilePath: typed} // it is refused with the reason, and nothing on the disk is looked at
	}
	if !s.Settings.AllowFiles {
		return opening
	}

	if inHome, isInHome := strings.CutPrefix(typed, "~/"); isInHome {
		if home, err := os.UserHomeDir(); err == nil {
			return session.Page{FilePath: filepath.Join(home, inHome)}
		}
	}
	// A relative path has no meaning here: the person does not know the service's folder.
	path := userfile.PathOf(typed)
	if filepath.IsAbs(path) && userfile.IsFile(typed) {
		return session.Page{FilePath: path}
	}
	return opening
}
