package browser

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

const (
	maxOrigins      = 100
	maxIndexedBytes = 16 << 20
	// maxStorageBytes is the size of the largest saved login, as JSON. A request has room for that.
	maxStorageBytes = 40 << 20
	// A tab that does not give its session storage in this time is not waited for.
	sessionStorageTimeout = 2 * time.Second
)

var errStorageTooLarge = fault.New(
	fault.TooLarge,
	"the session's cookies and storage are over the %d MiB that a saved login can hold",
	maxStorageBytes>>20,
)

// StorageState is a saved login, in the file format of Playwright's storageState.
type StorageState struct {
	Cookies []Cookie        `json:"cookies"`
	Origins []OriginStorage `json:"origins"`
}

// OriginStorage is what one origin has stored.
type OriginStorage struct {
	Origin       string        `json:"origin"`
	LocalStorage []StorageItem `json:"localStorage"`
	// IndexedDB is a list of databases, as Playwright writes them.
	IndexedDB jsontext.Value `json:"indexedDB,omitzero"`
	// SessionStorage is that of the newest tab that has any. Playwright ignores it.
	SessionStorage []StorageItem `json:"sessionStorage,omitempty"`
	// Unsaved names the types of the values in IndexedDB that cannot be exported, such as CryptoKey.
	// It has "IndexedDB" or "sessionStorage" if that is too large, or cannot be read.
	Unsaved []string `json:"unsaved,omitempty"`
}

// StorageItem is one key and its value.
type StorageItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (s OriginStorage) isEmpty() bool {
	return len(s.LocalStorage)+len(s.IndexedDB)+len(s.SessionStorage)+len(s.Unsaved) == 0
}

// databases is an origin's IndexedDB, and the types of the values in it that could not be exported.
type databases struct {
	Databases jsontext.Value `json:"databases"`
	Lost      []string       `json:"lost"`
}

var (
	jsReadStorage   = inpage.Func1[string, []StorageItem]("storage.read")
	jsReadDatabases = inpage.Func[databases]("databases.read")
)

// noteVisited is called with the lock held.
func (c *Context) noteVisited(origin string) {
	if isWeb(origin) && len(c.visited) < maxOrigins && !slices.Contains(c.visited, origin) {
		c.visited = append(c.visited, origin)
	}
}

// Storage exports the cookies, the local storage and IndexedDB of every origin that the context has visited,
// and the session storage of those that a tab shows now.
func (c *Context) Storage(ctx context.Context) (StorageState, error) {
	cookies, err := c.Cookies(ctx)
	state := StorageState{Cookies: cookies, Origins: []OriginStorage{}}
	if err != nil {
		return state, err
	}
	size, err := jsonSize(state)
	if err != nil {
		return state, err
	}

	ctx = WithReplyLimit(ctx, maxStorageBytes)
	inTabs := c.readSessionStorage(ctx)
	origins := view(&c.state, func() []string { return slices.Clone(c.visited) })
	err = c.visitOffline(ctx, origins, func(i int, d *Document) error {
		found := inTabs[origins[i]]
		found.Origin = origins[i]
		if err := found.readShared(ctx, d); err != nil || found.isEmpty() {
			return err
		}
		added, err := jsonSize(found)
		if err != nil {
			return err
		}
		size += added + len(",")
		if size > maxStorageBytes {
			return errStorageTooLarge
		}
		state.Origins = append(state.Origins, found)
		return nil
	})
	return state, err
}

const unreadSessionStorage = "sessionStorage"

// Unread names what a tab was asked for and did not give. What can never be copied is only in Unsaved.
func (s StorageState) Unread() incomplete.List {
	var unread incomplete.List
	for _, origin := range s.Origins {
		if slices.Contains(origin.Unsaved, unreadSessionStorage) {
			unread.Add("the session storage of %s could not be read, and is left out", origin.Origin)
		}
	}
	return unread
}

// readShared reads what all of an origin's tabs share.
func (s *OriginStorage) readShared(ctx context.Context, d *Document) error {
	local, err := jsReadStorage(ctx, d, "localStorage")
	if err != nil {
		return err
	}
	s.LocalStorage = local

	indexed, err := jsReadDatabases(WithReplyLimit(ctx, maxIndexedBytes), d)
	if ctx.Err() != nil || devtools.IsRefusal(err) {
		return err
	}
	if err != nil {
		// An app may keep far more there than a login, and the rest is still worth having.
		indexed = databases{Lost: []string{"IndexedDB"}}
	}
	s.IndexedDB = indexed.Databases
	s.Unsaved = append(s.Unsaved, indexed.Lost...)
	return nil
}

// readSessionStorage reads the open tabs, by origin. A newer tab's items stand in for an older one's.
func (c *Context) readSessionStorage(ctx context.Context) map[string]OriginStorage {
	byOrigin := map[string]OriginStorage{}
	for _, tab := range c.Tabs() {
		at := tab.Location()
		if !isWeb(at.URL) || at.Failure != nil {
			continue
		}
		items, err := tab.readSessionStorage(ctx)
		if err != nil {
			byOrigin[originOf(at.URL)] = OriginStorage{Unsaved: []string{unreadSessionStorage}}
		} else if len(items) > 0 {
			byOrigin[originOf(at.URL)] = OriginStorage{SessionStorage: items}
		}
	}
	return byOrigin
}

func (t *Tab) readSessionStorage(ctx context.Context) ([]StorageItem, error) {
	if t.Location().Leaving {
		return nil, ErrGone // waiting for the document could end its navigation
	}
	ctx, cancel := context.WithTimeout(ctx, sessionStorageTimeout)
	defer cancel()
	d, err := t.Document(ctx)
	if err != nil {
		return nil, err
	}
	return jsReadStorage(ctx, d, "sessionStorage")
}

func jsonSize(value any) (int, error) {
	encoded, err := jsonv2.Marshal(value, chromedp.DefaultMarshalOptions)
	return len(encoded), err
}
