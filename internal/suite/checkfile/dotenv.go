package checkfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightline/internal/base/userfile"
)

// dotenv is the variables of one file.
type dotenv struct {
	values map[string]string
	// err says why some or all of the file cannot be read.
	err error
}

func (l *loader) dotenv(path string) dotenv {
	if env, known := l.dotenvs[Absolute(path)]; known {
		return env
	}
	l.uses(path)
	text, err := userfile.ReadText(path)
	env := dotenv{err: err}
	if err == nil {
		env = parseDotenv(path, text)
	}
	l.dotenvs[Absolute(path)] = env
	return env
}

// parseDotenv reads a file as Node does, since it is often the app's own. Go's libraries read it as a shell would:
// they take a backslash or a $ in a password for an escape or a variable.
// What Node passes over is the error. That names the line by its number, since its text may be a secret.
func parseDotenv(path, text string) dotenv {
	env := dotenv{values: map[string]string{}}
	for rest := text; rest != ""; {
		entry := nextEntry(rest)
		if entry.name != "" {
			env.values[entry.name] = entry.value
		}
		if entry.isMalformed && env.err == nil {
			number := strings.Count(text[:len(text)-len(rest)], "\n") + 1
			env.err = fmt.Errorf(
				"%s cannot be read at line %d; each line is NAME=value, and each quote is closed",
				path,
				number,
			)
		}
		rest = entry.rest
	}
	return env
}

// entry is one variable, or a line that has none.
type entry struct {
	name, value string
	isMalformed bool
	// rest is the text after it.
	rest string
}

func nextEntry(text string) entry {
	line, rest, _ := strings.Cut(text, "\n")
	if trimmed := strings.TrimSpace(line); trimmed == "" || strings.HasPrefix(trimmed, "#") {
		return entry{rest: rest}
	}
	before, after, hasValue := strings.Cut(line, "=")
	name := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(before), "export "))
	if !hasValue || name == "" {
		return entry{isMalformed: true, rest: rest}
	}

	value := strings.TrimLeft(after, " \t")
	if value == "" || !strings.ContainsAny(value[:1], "\"'`") {
		value, _, _ = strings.Cut(value, "#")
		return entry{name: name, value: strings.TrimSpace(value), rest: rest}
	}

	// A quoted value may go on over several lines.
	mark := value[:1]
	start := len(line) - len(value) + 1
	quoted, afterQuote, isClosed := strings.Cut(text[start:], mark)
	if !isClosed {
		return entry{name: name, value: value, isMalformed: true, rest: rest}
	}
	if mark == `"` {
		quoted = strings.ReplaceAll(quoted, `\n`, "\n")
	}
	_, rest, _ = strings.Cut(afterQuote, "\n")
	return entry{name: name, value: quoted, rest: rest}
}

// lookup finds a variable in the environment, in the named files, and then in a .env.
// A .env that nobody has named may be the app's, so it does not replace a check's default.
func (r *reader) lookup(name string, hasDefault bool) (value string, isSet bool, err error) {
	if value, isSet := r.Getenv(name); isSet {
		return value, true, nil
	}
	for _, path := range slices.Backward(r.EnvFiles) {
		if value, isSet := r.dotenv(path).values[name]; isSet {
			return value, true, nil
		}
	}

	for _, path := range dotenvsAbove(r.chain[0]) {
		env := r.dotenv(path)
		value, isSet := env.values[name]
		switch {
		case isSet && hasDefault:
			r.warn(fmt.Sprintf(
				"%s sets %s, but a check's default for it is used; give --env-file %[1]s to use the file's", path, name,
			))
			return "", false, nil
		case isSet:
			return value, true, nil
		case env.err != nil:
			return "", false, env.err // the variable may be in the part that cannot be read
		}
	}
	return "", false, nil
}

// dotenvsAbove lists those beside a file and in each folder up to the working one, nearest first.
func dotenvsAbove(file string) []string {
	var paths []string
	for _, dir := range foldersAbove(file) {
		path := filepath.Join(dir, ".env")
		// A Python environment is often a folder of this name.
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths
}

func foldersAbove(file string) []string {
	own := filepath.Dir(file)
	inside, err := filepath.Rel(Absolute("."), Absolute(own))
	if err != nil || !filepath.IsLocal(inside) {
		return []string{own, "."}
	}

	var dirs []string
	for dir := inside; dir != "."; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return append(dirs, ".")
}
