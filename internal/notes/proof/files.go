package proof

import (
	"hash/fnv"
	"regexp"
	"strings"
	"time"

	"sightline/internal/notes/annotation"
	"sightline/internal/page/source"
	"sightline/internal/page/source/project"
	"sightline/pick"
)

// projectFiles gives what a project's files show of edits. The zero value is a project that shows none.
type projectFiles struct{ root project.Root }

func filesOf(dir string) projectFiles {
	return projectFiles{project.Root{Dir: dir, App: dir}}
}

// writtenByApps matches the files that change while an app merely runs.
var writtenByApps = regexp.MustCompile(`\.(log|pid|db|sqlite3?)(-wal|-shm|-journal)?$`)

// lastEdit is when a file of the project last changed, or the zero time.
func (f projectFiles) lastEdit() time.Time {
	var last time.Time
	if f.root.Dir == "" {
		return last
	}
	for _, name := range f.root.Index() {
		modified := time.Unix(0, f.root.Stamp(name).Modified)
		if modified.After(last) && !writtenByApps.MatchString(name) {
			last = modified
		}
	}
	return last
}

// markOf notes how an element is written now. It is nil if its line is not known.
func (f projectFiles) markOf(element pick.Element) *annotation.SourceMark {
	if f.root.Dir == "" || element.Source == nil {
		return nil
	}
	lead := element.Source.Lead()
	text, isRead := f.root.Read(lead.File)
	if !isRead {
		return nil
	}
	return markLine(lead.File, text, lead.Line, element.Tag)
}

// markOfWords notes the line of an element's file that has its words, which may be another than its tag's.
func (f projectFiles) markOfWords(at *source.Location, words string) *annotation.SourceMark {
	if f.root.Dir == "" || at == nil {
		return nil
	}
	file := at.Lead().File
	text, isRead := f.root.Read(file)
	if !isRead {
		return nil
	}
	return markWords(file, text, words)
}

// markWords is nil unless the words stand in the text just once.
func markWords(file, text, words string) *annotation.SourceMark {
	if words == "" || strings.Count(text, words) != 1 {
		return nil
	}
	before, _, _ := strings.Cut(text, words)
	return markLine(file, text, strings.Count(before, "\n")+1, "")
}

func markLine(file, text string, number int, tag string) *annotation.SourceMark {
	lines := strings.Split(text, "\n")
	if number < 1 || number > len(lines) {
		return nil
	}
	line := lines[number-1]
	if countOpenings(line, tag) == 0 {
		tag = "" // it is written by another name, such as a component's
	}
	digest := digestOf(line)
	return &annotation.SourceMark{
		File:           file,
		Line:           number,
		Digest:         digest,
		Copies:         countLines(text, digest),
		Tags:           strings.Count(text, "<"),
		Name:           tag,
		NamedElsewhere: countOpenings(text, tag) - countOpenings(line, tag),
		Lines:          len(lines),
	}
}

// sourceEdit is what has become of the line where an element was written.
type sourceEdit struct {
	// rewritten is true if the file no longer has that line.
	rewritten bool
	// deleted is true if it has fewer tags too, and those of the element's name on that line are among the missing.
	deleted bool
	// reworded is true if the element's words were replaced in the file by those that it shows now.
	reworded bool
}

func (f projectFiles) editSince(mark *annotation.SourceMark) sourceEdit {
	if f.root.Dir == "" || mark == nil {
		return sourceEdit{}
	}
	text, isRead := f.root.Read(mark.File)
	if !isRead {
		return sourceEdit{}
	}
	return editOf(mark, text)
}

func editOf(mark *annotation.SourceMark, text string) sourceEdit {
	rewritten := countLines(text, mark.Digest) < mark.Copies
	lacksTag := strings.Count(text, "<") < mark.Tags && countOpenings(text, mark.Name) <= mark.NamedElsewhere
	return sourceEdit{rewritten: rewritten, deleted: rewritten && lacksTag}
}

var openingTag = regexp.MustCompile(`<([A-Za-z][\w.:-]*)`)

// countOpenings counts the opening tags of a name, or all of them for "".
func countOpenings(text, name string) int {
	count := 0
	for _, found := range openingTag.FindAllStringSubmatch(text, -1) {
		if name == "" || strings.EqualFold(found[1], name) {
			count++
		}
	}
	return count
}

func (f projectFiles) isReworded(mark *annotation.SourceMark, was, now string) bool {
	if f.root.Dir == "" || mark == nil {
		return false
	}
	text, isRead := f.root.Read(mark.File)
	return isRead && isRewordedIn(text, mark, was, now)
}

// isRewordedIn reports a marked line in which only the words differ.
// The file must be as long as it was, since a line that is like it may else have moved into its place.
func isRewordedIn(text string, mark *annotation.SourceMark, was, now string) bool {
	lines := strings.Split(text, "\n")
	if now == "" || len(lines) != mark.Lines || !editOf(mark, text).rewritten {
		return false
	}
	return digestOf(strings.Replace(lines[mark.Line-1], now, was, 1)) == mark.Digest
}

func countLines(text string, digest uint32) int {
	count := 0
	for line := range strings.Lines(text) {
		if digestOf(line) == digest {
			count++
		}
	}
	return count
}

func digestOf(line string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(strings.TrimSpace(line)))
	return hash.Sum32()
}
