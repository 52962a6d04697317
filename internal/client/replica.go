package client

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
)

const nodeHeader = "Sightline-Node"

// replica is the one of a service's replicas that holds a client's named sessions and its notes.
type replica struct {
	// file, when set, shares the choice with later runs of the program.
	file   string
	chosen sync.Once

	mu   sync.Mutex
	node string
}

// RememberReplica keeps the client's replica in a folder, so that the next run finds the same named sessions.
func (c *Client) RememberReplica(dir string) {
	sum := sha256.Sum256([]byte(c.base))
	c.home.file = filepath.Join(dir, "replicas", fmt.Sprintf("%x", sum[:8]))
}

func (r *replica) get() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.node
}

func (r *replica) set(node string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if node == r.node {
		return
	}
	r.node = node
	if r.file != "" {
		_ = userfile.WritePrivate(r.file, []byte(node)) // without it, the next run chooses anew
	}
}

// recall reads the choice of an earlier run, or makes it. Runs that start at once must all make the same one.
func (c *Client) recall(ctx context.Context) {
	if c.home.file == "" || os.MkdirAll(filepath.Dir(c.home.file), 0o700) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	lock := flock.New(c.home.file + ".lock")
	_, _ = lock.TryLockContext(ctx, 5*time.Millisecond)
	defer lock.Close()

	stored, err := os.ReadFile(c.home.file)
	if err != nil || len(stored) == 0 {
		c.home.set(c.answeringNode(ctx))
		return
	}
	c.home.mu.Lock()
	defer c.home.mu.Unlock()
	c.home.node = strings.TrimSpace(string(stored))
}

// isOneShot reports a route that any replica can answer.
func isOneShot(path string) bool {
	path, _, _ = strings.Cut(path, "?")
	return slices.Contains([]string{"/healthz", "/v1/screenshot", "/v1/audit", "/v1/check"}, path)
}

// nodeFor is the replica that a request is meant for, or empty if any will do.
func (c *Client) nodeFor(ctx context.Context, path string) string {
	if isOneShot(path) {
		return ""
	}
	if rest, ok := strings.CutPrefix(path, "/v1/audits/"); ok {
		id, _, _ := strings.Cut(rest, "/")
		return id[:max(0, strings.LastIndex(id, "-"))]
	}
	c.home.chosen.Do(func() { c.recall(ctx) })
	return c.home.get()
}

// noteAnswer follows the replica that has answered, unless it was only lent for one call, or reached by an id of its own.
func (c *Client) noteAnswer(path, node string) {
	if !isOneShot(path) && (c.home.get() == "" || !strings.Contains(path, "/"+node+"-")) {
		c.home.set(node)
	}
}

// fromGateway reports the answer of a proxy that found no service behind it.
func fromGateway(response *http.Response) bool {
	return response.Header.Get(nodeHeader) == "" && response.StatusCode >= http.StatusBadGateway &&
		response.StatusCode <= http.StatusGatewayTimeout
}

// needsItsReplica reports a request about a session that must exist already.
func needsItsReplica(path string) bool {
	return strings.HasPrefix(path, "/v1/audits/") ||
		strings.HasPrefix(path, "/v1/sessions/") && !strings.HasSuffix(path, "/open")
}

// lostReplica is the one that a request was meant for, if a proxy has found it gone. A timeout is no sign of that.
func lostReplica(response *http.Response) string {
	if !fromGateway(response) || response.StatusCode == http.StatusGatewayTimeout {
		return ""
	}
	return response.Request.Header.Get(nodeHeader)
}

// leaveReplica lets any other replica take a request that needs nothing of the lost one.
func (c *Client) leaveReplica(path string, response *http.Response) error {
	lost := lostReplica(response)
	if needsItsReplica(path) {
		const advice = "the replica %s does not answer (%s), and its sessions are lost with it; open the page again"
		return fault.New(fault.Crashed, advice, lost, response.Status)
	}

	c.warn("the replica " + lost + " does not answer, and its sessions are lost with it; going on with another")
	c.home.set("")
	return nil
}
