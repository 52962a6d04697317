package browser

const maxNotices = 100

// NoticeKind says what happened.
type NoticeKind int

// The things that happen in a context which no snapshot shows.
const (
	TabOpened NoticeKind = iota
	TabClosed
	DialogAnswered
	DownloadBegan
	ExceptionThrown
	RequestFailed
	// ErrorLogged is a console.error. Its entry is the notice's Exception.
	ErrorLogged
)

// Notice is one such event. Tab is always set, and of the others the one that its kind names.
type Notice struct {
	Kind      NoticeKind
	Tab       *Tab
	Dialog    Dialog
	Download  string // its id
	Exception ConsoleEntry
	Request   Request
}

func (c *Context) notify(notice Notice) {
	// A flood of errors must not push out a dialog or a download.
	limit := maxNotices
	switch notice.Kind {
	case ExceptionThrown, RequestFailed:
		limit /= 2
	case ErrorLogged:
		limit /= 4
	}
	if len(c.notices) < limit && notice.Tab.number != 0 {
		c.notices = append(c.notices, notice)
	}
}

// TakeNotices returns what has happened since it was last called.
func (c *Context) TakeNotices() []Notice {
	c.state.Lock()
	defer c.state.Unlock()
	notices := c.notices
	c.notices = nil
	return notices
}

const ringSize = 1000

// ring keeps the newest entries of a log, and counts all of them.
type ring[T any] struct {
	entries []T
	total   int
}

func (r *ring[T]) add(entry T) {
	if len(r.entries) == ringSize {
		var none T
		r.entries[0] = none
		r.entries = r.entries[1:]
	}
	r.entries = append(r.entries, entry)
	r.total++
}
