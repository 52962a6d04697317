package chromium

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	profilePattern = "sightline-profile-*"
	profileLock    = "sightline.lock"
)

// Profile is a browser's temporary folder. Its lock is held while the owner lives, which tells a sweep what is abandoned.
type Profile struct {
	Dir  string
	lock *flock.Flock
}

// NewProfile makes a profile, and removes those that killed services left behind.
func NewProfile() (*Profile, error) { return newProfileIn(os.TempDir()) }

func newProfileFor(program string) (*Profile, error) {
	parent, err := sharedFolder(program)
	if err != nil {
		return nil, err
	}
	return newProfileIn(parent)
}

func newProfileIn(parent string) (*Profile, error) {
	sweepProfiles(parent)
	dir, err := os.MkdirTemp(parent, profilePattern)
	if err != nil {
		return nil, err
	}
	// The lock gets its name only once it is held, so that a concurrent sweep never finds it free.
	p := &Profile{Dir: dir, lock: flock.New(filepath.Join(dir, profileLock+".new"))}
	if err := p.lock.Lock(); err != nil {
		p.Remove()
		return nil, err
	}
	_ = os.Link(p.lock.Path(), filepath.Join(dir, profileLock))
	return p, nil
}

// Remove deletes the folder.
func (p *Profile) Remove() {
	_ = p.lock.Close()
	// A full browser keeps a socket in a temporary folder of its own, which it removes only when it exits in peace.
	if socket, err := os.Readlink(filepath.Join(p.Dir, "SingletonSocket")); err == nil && filepath.IsAbs(socket) {
		dir := filepath.Dir(socket)
		_ = os.Remove(filepath.Join(dir, "SingletonSocket"))
		_ = os.Remove(filepath.Join(dir, "SingletonCookie"))
		_ = os.Remove(dir)
	}
	// A dying child process can still be writing there.
	for range 20 {
		if os.RemoveAll(p.Dir) == nil {
			return
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// sweepProfiles removes the profiles of services that were killed.
func sweepProfiles(parent string) {
	locks, _ := filepath.Glob(filepath.Join(parent, profilePattern, profileLock))
	for _, path := range locks {
		if info, err := os.Lstat(filepath.Dir(path)); err != nil || !info.IsDir() || !isOurs(info) {
			continue
		}
		abandoned := Profile{Dir: filepath.Dir(path), lock: flock.New(path)}
		if free, _ := abandoned.lock.TryLock(); free {
			abandoned.Remove()
		}
	}
}
