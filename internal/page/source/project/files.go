package project

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/base/userfile"
)

const (
	maxFileBytes = 4 << 20
	maxIndexed   = 30_000
)

// Read returns a file of the project, by its slash-separated path in Dir. Links that lead outside are refused.
func (r Root) Read(name string) (string, bool) {
	// Files such as .env hold secrets, and no source.
	if strings.HasPrefix(path.Base(name), ".") {
		return "", false
	}
	dir, err := os.OpenRoot(r.Dir)
	if err != nil {
		return "", false
	}
	defer dir.Close()

	// Opening a pipe would block.
	info, err := dir.Stat(filepath.FromSlash(name))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", false
	}

	file, err := dir.Open(filepath.FromSlash(name))
	if err != nil {
		return "", false
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes))
	return Normalize(string(data)), err == nil
}

// Normalize removes the differences between two copies of a text that move no line or column.
func Normalize(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, userfile.BOM), "\r\n", "\n")
}

// Guesses lists the paths in Dir that a page may mean by a name, likeliest first, without searching.
func (r Root) Guesses(name string) []string {
	absolute := []string{filepath.Join(r.App, name), filepath.Join(r.App, "public", name), filepath.Join(r.Dir, name)}
	if native := filepath.FromSlash(name); filepath.IsAbs(native) {
		if resolved, err := filepath.EvalSymlinks(filepath.Dir(native)); err == nil {
			absolute = slices.Insert(absolute, 0, filepath.Join(resolved, filepath.Base(native)))
		}
	}

	var guesses []string
	for _, candidate := range absolute {
		relative, err := filepath.Rel(r.Dir, candidate)
		if err != nil || !filepath.IsLocal(relative) {
			continue
		}
		if guess := filepath.ToSlash(relative); !slices.Contains(guesses, guess) {
			guesses = append(guesses, guess)
		}
	}
	return guesses
}

// unindexed are the folders of dependencies and of output.
var unindexed = strings.Fields(
	"node_modules dist build out target vendor coverage __pycache__ site-packages bower_components staticfiles",
)

// Index lists the project's own files, as far as a bound, those of the app first.
func (r Root) Index() []string {
	var files []string
	visited := 0
	for _, top := range slices.Compact([]string{r.App, r.Dir}) {
		visit := func(name string, entry fs.DirEntry, err error) error {
			visited++
			if visited > maxIndexed {
				return fs.SkipAll
			}
			if err != nil || name == top {
				return nil //nolint:nilerr // a folder that cannot be read is left out
			}

			relative, _ := filepath.Rel(r.Dir, name) // it lies in Dir
			relative = filepath.ToSlash(relative)
			if entry.IsDir() && (name == r.App || r.isUnindexed(relative)) {
				return fs.SkipDir
			}
			if entry.Type().IsRegular() && !r.IsGenerated(relative) {
				files = append(files, relative)
			}
			return nil
		}
		_ = filepath.WalkDir(top, visit) // visit returns no error
	}
	return files
}

func (r Root) isUnindexed(folder string) bool {
	return slices.Contains(unindexed, path.Base(folder)) || r.IsGenerated(folder+"/")
}

// Stamp changes when a file does. It is the zero value for a file that is not there.
type Stamp struct {
	Dir            string
	Size, Modified int64
}

// Stamp looks at a file of the project without opening it.
func (r Root) Stamp(name string) Stamp {
	info, err := os.Lstat(filepath.Join(r.Dir, filepath.FromSlash(name)))
	if err != nil {
		return Stamp{}
	}
	return Stamp{Dir: r.Dir, Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// InApp shortens a path in Dir to one in App, if it lies there.
func (r Root) InApp(name string) string {
	app, _ := filepath.Rel(r.Dir, r.App)
	return strings.TrimPrefix(name, filepath.ToSlash(app)+"/")
}

var (
	// Frameworks write their code to folders such as .nuxt and .svelte-kit.
	generatedName = regexp.MustCompile(
		`(?:^|/)(?:\.[^/]+|__generated__|storage/framework|var/cache)/|\.(?:gen|generated)\.\w+$`,
	)
	// People write .storybook, and the themes of two site tools.
	writtenFolder = regexp.MustCompile(
		`(?:^|/)\.(?:storybook|vitepress/theme|vuepress/components|vitepress/$|vuepress/$)`,
	)
	siteOutput = regexp.MustCompile(`^(?:public|_site|site)/`)
	// siteSettings are the files of Hugo, Zola, Jekyll, Hexo, Eleventy and MkDocs.
	siteSettings = strings.Fields(
		"hugo.toml hugo.yaml hugo.yml hugo.json config.toml config/_default _config.yml " +
			".eleventy.js eleventy.config.js mkdocs.yml",
	)
)

// IsGenerated reports a file that a tool writes, where an edit would be lost. A folder's name ends with a slash.
func (r Root) IsGenerated(name string) bool {
	name = r.InApp(name)
	if generatedName.MatchString(name) {
		return !writtenFolder.MatchString(name)
	}
	return siteOutput.MatchString(name) && slices.ContainsFunc(siteSettings, func(settings string) bool {
		_, err := os.Lstat(filepath.Join(r.App, settings))
		return err == nil
	})
}
