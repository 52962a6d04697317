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

	"sightline/browser"
	"sightline/internal/base/netpolicy"
	"sightline/internal/page/source/project"
	"sightline/internal/page/source/sourcemap"
)

const (
	maxMapBytes   = 24 << 20
	mapCacheBytes = 48 << 20
	fetchTimeout  = 5 * time.Second
)

// loadedMap is a source map, with the address that its sources are relative to. Its Map is nil if it was unusable.
type loadedMap struct {
	*sourcemap.Map
	base string
}

// mapCache is keyed by a hash of what the map describes, because dev servers reuse addresses.
type mapCache struct {
	maps  map[string]loadedMap
	bytes int
}

func (q *query) loadMap(key, mapURL, ownerURL string) loadedMap {
	if known, ok := q.maps.maps[key]; ok {
		q.unusable = q.unusable || known.Map == nil
		return known
	}
	if q.unfetched[key] {
		q.unusable = true
		return loadedMap{}
	}
	loaded := loadedMap{base: ownerURL}
	var data []byte
	var err error
	if rest, inline := strings.CutPrefix(mapURL, "data:"); inline {
		data, err = decodeDataURL(rest)
	} else {
		data, loaded.base, err = q.fetch(mapURL, ownerURL)
	}
	if err == nil {
		loaded.Map, _ = sourcemap.Parse(data)
	}
	q.maps.bytes += len(data) + len(key)
	if q.maps.maps == nil || q.maps.bytes > mapCacheBytes {
		q.maps = mapCache{maps: map[string]loadedMap{}, bytes: len(data)}
	}
	// A map that could not be fetched may come the next time.
	if err == nil || strings.HasPrefix(mapURL, "data:") {
		q.maps.maps[key] = loaded
	} else {
		q.unfetched[key] = true
	}
	q.unusable = q.unusable || loaded.Map == nil
	return loaded
}

func decodeDataURL(rest string) ([]byte, error) {
	kind, payload, _ := strings.Cut(rest, ",")
	if len(payload) > maxMapBytes*4/3 {
		return nil, errors.New("the map is too large")
	} else if strings.HasSuffix(kind, ";base64") {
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
	if err == nil {
		owner, err = owner.Parse(mapURL)
	}
	if err != nil {
		return nil, "", err
	}
	ctx, cancel := context.WithTimeout(q.ctx, fetchTimeout)
	defer cancel()
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		// Dev servers sign their own certificates, and a map is checked against the disk anyway.
		TLSClientConfig: &tls.Config{
			InsecureSkipVerify: netpolicy.IsLoopbackHost(owner.Hostname()),
		}, //nolint:gosec // see above
		DialContext: func(ctx context.Context, _, hostPort string) (net.Conn, error) {
			host, portText, _ := net.SplitHostPort(hostPort)
			port, _ := strconv.Atoi(portText)
			return q.tab.Context().Dial(ctx, host, port)
		},
	}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, owner.String(), nil)
	if err != nil {
		return nil, "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(io.LimitReader(response.Body, maxMapBytes))
	return data, owner.String(), err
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
	f, fresh := q.open(pathOf(position.Source.Name, m.base), position.Source.Content)
	if q.named == nil {
		q.named = f
	}
	switch copied := position.Source.Content; {
	case f == nil || !fresh && copied == nil:
		return place{}, false
	case !fresh:
		return inEdited(f, *copied, position.Line, position.Column)
	case copied != nil && *copied != f.text:
		return inRewritten(f, *copied, position.Line, position.Column)
	}
	offset, ok := offsetOf(f.text, position.Line, position.Column)
	return place{f, offset}, ok
}

// original finds the place in the project that a place in a served script came from.
func (q *query) original(frame browser.CallSite) (place, bool) {
	if isLibrary(frame.Script.URL) {
		return place{}, false
	}
	info, err := frame.Script.Info(q.ctx)
	if err != nil || isLibrary(info.URL) {
		return place{}, false
	} else if info.MapURL != "" {
		line, column := within(info, frame)
		return q.mapped(q.loadMap(info.Hash+info.URL, info.MapURL, info.URL), line, column)
	} else if !strings.HasPrefix(info.URL, "http") {
		// webpack's default gives no map, but names each module after its file.
		if q.named == nil && strings.HasPrefix(info.URL, "webpack") {
			q.named, _ = q.open(pathOf(info.URL, ""), nil)
		}
		return place{}, false
	}
	// With no map, the script must stand in the file as it was served: as the whole of it, or inside a page's HTML.
	text, offset, ok := q.generated(frame)
	for _, f := range q.servedFiles(info.URL) {
		if ok && strings.Count(f.text, text) == 1 {
			return place{f, strings.Index(f.text, text) + offset}, true
		} else if ok && rewritten(text, f.text) { // Vite 4 resolves a plain script's imports, and gives no map
			line, column := within(info, frame)
			return inRewritten(f, text, line, column)
		}
	}
	return place{}, false
}

func isLibrary(address string) bool { return library.MatchString(pathOf(address, "")) }

func within(info browser.ScriptInfo, frame browser.CallSite) (line, column int) {
	line, column = frame.Line-info.StartLine, frame.Column
	if line == 0 {
		column -= info.StartColumn
	}
	return line, column
}

func (q *query) scriptText(script browser.Script, info browser.ScriptInfo) string {
	if _, ok := q.scripts[info.Hash]; !ok {
		if q.scripts == nil || len(q.scripts) > 16 {
			q.scripts = map[string]string{}
		}
		text, err := script.Text(q.ctx)
		if err != nil {
			return ""
		}
		q.scripts[info.Hash] = project.Normalize(text)
	}
	return q.scripts[info.Hash]
}

// generated returns the script of a frame as the page ran it, and the frame's offset in that.
func (q *query) generated(frame browser.CallSite) (text string, offset int, ok bool) {
	info, err := frame.Script.Info(q.ctx)
	if err != nil || isLibrary(info.URL) {
		return "", 0, false
	}
	text = q.scriptText(frame.Script, info)
	line, column := within(info, frame)
	offset, ok = offsetOf(text, line, column)
	return text, offset, ok
}

// servedFiles lists the files that a server may have answered an address with.
func (q *query) servedFiles(address string) []*file {
	name := pathOf(address, "")
	var files []*file
	outside := q.outside
	for _, candidate := range []string{name, name + "/index.html", name + ".html", "/index.html"} {
		if f, _ := q.open(pathOf(candidate, ""), nil); f != nil {
			files = append(files, f)
		}
	}
	q.outside = outside
	return files
}
