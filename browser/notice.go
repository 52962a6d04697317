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
	// Unwatched is a part of a page that could not be set up or read. What it does may go unreported.
	Unwatched
)

// Notice is one such event. Tab is always set, and of the others the one that its kind names.
type Notice struct {
	Kind      NoticeKind
	Tab       *Tab
	Dialog    Dialog
	Download  string // its id
	Exception ConsoleEntry
	Request   Request
	// Problem says, as a sentence, what is Unwatched.
	Problem string
}

// notify is called with the lock held.
func (c *Context) notify(notice Notice) {
	// A flood of errors must not push out a dialog or a download.
	limit := maxNotices
	switch notice.Kind {
	case ExceptionThrown, RequestFailed:
		limit /= 2
	case ErrorLogged:
		limit /= 4
	}
	if len(c.notices) < limit && !notice.Tab.isHidden() {
		c.notices = append(c.notices, notice)
	}
}

func (t *Tab) noteUnwatched(problem string) {
	t.state.Lock()
	defer t.state.Unlock()
	t.context.notify(Notice{Kind: Unwatched, Tab: t, Problem: problem})
}

// TakeNotices returns what has happened since it was last called.
func (c *Context) TakeNotices() []Notice {
	c.state.Lock()
	defer c.state.Unlock()
	notices := c.notices
	c.notices = nil
	return notices
}
