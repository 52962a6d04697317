package inpage

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestAModuleIsLoadedOnceAndAfterItsImports(t *testing.T) {
	loaded := map[string]bool{}
	script := Load("role", loaded)
	imported := strings.Index(script, Registry+`["dom"]??=`)
	importer := strings.Index(script, Registry+`["role"]??=`)
	if imported < 0 || importer < imported {
		t.Errorf("dom is defined at %d, and role, which imports it, at %d", imported, importer)
	}
	if again := Load("dom", loaded); again != "" {
		t.Errorf("dom is sent a second time: %.80s", again)
	}
}

// The modules that do not touch the DOM have tests beside them, which Node runs.
func TestJavaScript(t *testing.T) {
	files, err := filepath.Glob("js/*/*.test.js")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no tests: %v", err)
	}
	output, err := exec.CommandContext(t.Context(), "node", append([]string{"--test"}, files...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func productFiles(t *testing.T) (parsed []*ast.File) {
	for _, dir := range []string{"api", "browser", "cmd", "internal", "pick", "snapshot"} {
		err := filepath.WalkDir(filepath.Join("..", "..", dir), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			parsed = append(parsed, file)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return parsed
}

func lastName(e ast.Expr) string {
	switch n := e.(type) {
	case *ast.Ident:
		return n.Name
	case *ast.SelectorExpr:
		return n.Sel.Name
	}
	return ""
}

func firstText(args []ast.Expr) (string, bool) {
	for _, arg := range args {
		if literal, ok := arg.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, err := strconv.Unquote(literal.Value)
			return text, err == nil
		}
	}
	return "", false
}

// The functions that Go declares are checked by tsc. Whole modules are loaded by their names alone.
func TestEveryModuleThatGoLoadsExists(t *testing.T) {
	checked := 0
	for _, file := range productFiles(t) {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			selector, ok := call.Fun.(*ast.SelectorExpr)
			if !ok || lastName(selector.X) != "inpage" {
				continue
			}
			name, ok := firstText(call.Args)
			if !ok {
				continue
			}

			checked++
			if lookUp(name) == nil && !Has(name) {
				t.Errorf("package %s loads the module %s, which is missing", file.Name, name)
			}
		}
	}
	if checked == 0 {
		t.Fatal("no call was found, so this test no longer sees them")
	}
}
