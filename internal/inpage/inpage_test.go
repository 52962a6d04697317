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

// callersOfPages finds the Go functions that have a parameter named "function".
func callersOfPages(parsed []*ast.File) map[string]bool {
	callers := map[string]bool{}
	note := func(name string, signature *ast.FuncType) {
		for _, field := range signature.Params.List {
			if len(field.Names) > 0 && field.Names[0].Name == "function" {
				callers[name] = true
			}
		}
	}
	for _, file := range parsed {
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.FuncDecl:
				note(n.Name.Name, n.Type)
			case *ast.AssignStmt:
				if literal, ok := n.Rhs[0].(*ast.FuncLit); ok {
					note(lastName(n.Lhs[0]), literal.Type)
				}
			}
		}
	}
	return callers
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

func TestEveryNameThatGoCallsIsExported(t *testing.T) {
	parsed := productFiles(t)
	callers, checked := callersOfPages(parsed), 0
	for _, file := range parsed {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			name, ok := firstText(call.Args)
			selector, _ := call.Fun.(*ast.SelectorExpr)
			switch {
			case !ok || name == "":
			case selector != nil && lastName(selector.X) == "inpage":
				if lookUp(name) == nil && !Has(name) {
					t.Errorf("package %s loads the module %s, which is missing", file.Name, name)
				}
			case callers[lastName(call.Fun)] && strings.Contains(name, "."):
				checked++
				if !Has(name) {
					t.Errorf("package %s calls %s, which no module exports", file.Name, name)
				}
			}
		}
	}
	if checked == 0 {
		t.Fatalf("only %d calls were found, so this test no longer sees them", checked)
	}
}
