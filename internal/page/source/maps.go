package source

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"sightline/internal/base/netpolicy"
	"sightline/internal/page/source/sourcemap"
)

const (
	maxMapBytes  = 24 << 20
	fetchTimeout = 5 * time.Second
)

// loadedMap is a source map, with the address that its sources are relative to. Its Map is nil if it was unusable.
type loadedMap struct {
	*sourcemap.Map
	base string
}

// loadMap takes as its key a hash of what the map describes, because dev servers reuse addresses.
func (q *query) loadMap(key, mapURL, ownerURL string) loadedMap {
	loaded, known := q.maps.values[key]
	if !known && !q.unfetched[key] {
		loaded = q.readMap(key, mapURL, ownerURL)
	}
	if loaded.Map == nil {
		q.unusable = true
	}
	return loaded
}

func (q *query) readMap(key, mapURL, ownerURL string) loadedMap {
	loaded := loadedMap{base: ownerURL}
	var data []byte
	var err error
	if content, isInline := strings.CutPrefix(mapURL, "data:"); isInline {
		data, err = decodeDataURL(content)
	} else {
		data, loaded.base, err = q.fetch(mapURL, ownerURL)
		if err != nil {
			// It may come the next time, so only this question remembers the failure.
			q.unfetched[key] = true
			return loadedMap{}
		}
	}

	if err == nil {
		loaded.Map, _ = sourcemap.Parse(data) // a malformed map is kept as unusable
	}
	q.maps.put(key, loaded, len(data))
	return loaded
}

func decodeDataURL(content string) ([]byte, error) {
	kind, payload, _ := strings.Cut(content, ",")
	if len(payload) > base64.StdEncoding.EncodedLen(maxMapBytes) {
		return nil, errors.New("the map is too large")
	}
	if strings.HasSuffix(kind, ";base64") {
		return base64.StdEncoding.DecodeString(payload)
	}
	text, err := url.PathUnescape(payload)
	return []byte(text), err
}

// fetch gets a map under the session's own network policy.
func (q *query) fetch(mapURL, ownerURL string) (data []byte, address string, err error) {
	if !strings.HasPrefix(ownerURL, "http") {
		ownerURL = q.address
	}
	owner, err := url.Parse(ownerURL)
	if err != nil {
		return nil, "", err
	}
	resolved, err := owner.Parse(mapURL)
	if err != nil {
		return nil, "", err
	}

	ctx, cancel := context.WithTimeout(q.ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, resolved.String(), nil)
	if err != nil {
		return nil, "", err
	}
	response, err := q.clientFor(resolved).Do(request)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()

	data, err = io.ReadAll(io.LimitReader(response.Body, maxMapBytes))
	return data, resolved.String(), err
}

func (q *query) clientFor(address *url.URL) *http.Client {
	dial := func(ctx context.Context, _, hostPort string) (net.Conn, error) {
		host, portText, err := net.SplitHostPort(hostPort)
		if err != nil {
			return nil, err
		}
		port, err := strconv.Atoi(portText)
		if err != nil {
			return nil, err
		}
		return q.tab.Context().Dial(ctx, host, port)
	}

	// Dev servers sign their own certificates, and a map is checked against the disk anyway.
	trust := &tls.Config{InsecureSkipVerify: netpolicy.IsLoopbackHost(address.Hostname())}
	return &http.Client{Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: trust, DialContext: dial}}
}

// mapped looks a position up in a map, and opens its file.
func (q *query) mapped(m loadedMap, line, column int) (place, bool) {
	if m.Map == nil {
		return place{}, false
	}
	position, ok := m.Find(line, column)
	if !ok {
		return place{}, false
	}

	copied := position.Source.Content
	f, fresh := q.open(pathOf(position.Source.Name, m.base), copied)
	if q.named == nil {
		q.named = f
	}

	switch {
	case f == nil, !fresh && copied == nil:
		return place{}, false
	case !fresh:
		return inEdited(f, *copied, position.Line, position.Column)
	case copied != nil && *copied != f.text:
		return inRewritten(f, *copied, position.Line, position.Column)
	}
	return f.atPosition(position.Line, position.Column)
}
