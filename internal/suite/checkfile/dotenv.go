package checkfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"sightline/internal/base/userfile"
)

// dotenv is the variables of one file, or why it cannot be read.
type dotenv struct {
	values map[string]string
	err    error
}

func (l *loader) dotenv(path string) dotenv {
	env, known := l.dotenvs[key(path)]
	if !known {
		var text string
		l.uses(path)
		if text, env.err = userfile.ReadText(path); env.err == nil {
			env.values, env.err = parseDotenv(path, text)
		}
		l.dotenvs[key(path)] = env
	}
	return env
}

// parseDotenv names a bad line by its number. The library's own error would quote the secrets after it.
func parseDotenv(path, text string) (map[string]string, error) {
	values, err := godotenv.Unmarshal(text + "\n")
	if err == nil {
		return values, nil
	}
	// Finding the line takes a reading for each, so only the first are tried.
	const mostTried = 500
	lines, good := strings.SplitAfter(text+"\n", "\n"), 0
	for n := 1; n < min(len(lines), mostTried); n++ {
		if _, err := godotenv.Unmarshal(strings.Join(lines[good:n], "")); err == nil {
			good = n
		}
	}
	return nil, fmt.Errorf(
		"%s cannot be read from line %d on; each line is NAME=value, and each quote is closed",
		path,
		good+1,
	)
}

// lookup finds a variable in the environment, in the named files, and then in a .env.
// A .env that nobody has named may be the app's, so it does not replace a check's default.
func (r *reader) lookup(name string, hasDefault bool) (value string, set bool, err error) {
	if value, set = r.Getenv(name); set {
		return value, true, nil
	}
	for _, path := range slices.Backward(r.EnvFiles) {
		if value, set = r.dotenv(path).values[name]; set {
			return value, true, nil
		}
	}
	for _, path := range dotenvsAbove(r.chain[0]) {
		env := r.dotenv(path)
		if value, set = env.values[name]; set && hasDefault {
			r.warn(
				fmt.Sprintf(
					"%s sets %s, but a check's default for it is used; give --env-file %[1]s to use the file's",
					path,
					name,
				),
			)
			break
		} else if set || env.err != nil {
			return value, set, env.err
		}
	}
	return "", false, nil
}

// dotenvsAbove lists those beside a file and in each folder up to the working one, nearest first.
func dotenvsAbove(file string) (paths []string) {
	dirs := []string{filepath.Dir(file)}
	if dir, err := filepath.Rel(key("."), key(dirs[0])); err == nil && filepath.IsLocal(dir) {
		for dirs = nil; dir != "."; dir = filepath.Dir(dir) {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range append(dirs, ".") {
		// A Python environment is often a folder of this name.
		if info, err := os.Stat(filepath.Join(dir, ".env")); err == nil && info.Mode().IsRegular() {
			paths = append(paths, filepath.Join(dir, ".env"))
		}
	}
	return paths
}
