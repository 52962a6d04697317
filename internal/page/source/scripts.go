package source

import (
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/project"
)

// appScript describes a script, unless it is a library's.
func (q *query) appScript(script browser.Script) (browser.ScriptInfo, bool) {
	if isLibrary(script.URL) {
		return browser.ScriptInfo{}, false
	}
	// The page may have let go of an old script, as after a hot update. That is no failure.
	info, err := script.Info(q.ctx)
	return info, err == nil && !isLibrary(info.URL)
}

func (q *query) mapOfScript(info browser.ScriptInfo) loadedMap {
	return q.loadMap(info.Hash+info.URL, info.MapURL, info.URL)
}

// original finds the place in the project that a place in a served script came from.
func (q *query) original(frame browser.CallSite) (place, bool) {
	info, ok := q.appScript(frame.Script)
	if !ok {
		return place{}, false
	}

	line, column := positionInScript(info, frame)
	if info.MapURL != "" {
		return q.mapped(q.mapOfScript(info), line, column)
	}
	if !strings.HasPrefix(info.URL, "http") {
		// webpack's default gives no map, but names each module after its file.
		if q.named == nil && strings.HasPrefix(info.URL, "webpack") {
			q.named = q.openNamed(info.URL)
		}
		return place{}, false
	}

	// With no map, the script must stand in the file as it was served: as the whole of it, or inside a page's HTML.
	text, offset, ok := q.generated(frame)
	if !ok {
		return place{}, false
	}
	for _, f := range q.servedFiles(info.URL) {
		if at, ok := f.within(text, offset); ok {
			return at, true
		}
		// Vite 4 resolves a plain script's imports, and gives no map.
		if rewritten(text, f.text) {
			return inRewritten(f, text, line, column)
		}
	}
	return place{}, false
}

// positionInScript counts from the start of the script, which may lie inside a page's HTML.
func positionInScript(info browser.ScriptInfo, frame browser.CallSite) (line, column int) {
	if frame.Line == info.StartLine {
		return 0, frame.Column - info.StartColumn
	}
	return frame.Line - info.StartLine, frame.Column
}

// generated returns the script of a frame as the page ran it, and the frame's offset in that.
func (q *query) generated(frame browser.CallSite) (text string, offset int, ok bool) {
	info, ok := q.appScript(frame.Script)
	if !ok {
		return "", 0, false
	}

	text, known := q.scripts.values[info.Hash]
	if !known {
		served, err := frame.Script.Text(q.ctx)
		if !q.could("a script of the page", err) {
			return "", 0, false
		}
		text = project.Normalize(served)
		q.scripts.put(info.Hash, text, len(text))
	}

	line, column := positionInScript(info, frame)
	offset, ok = offsetOf(text, line, column)
	return text, offset, ok
}
