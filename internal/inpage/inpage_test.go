package inpage

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestModuleNamesAreUniqueAndImportsExist(t *testing.T) {
	if len(modules()) != len(paths()) {
		t.Fatalf("%d files have %d names", len(paths()), len(modules()))
	}
	for name, linked := range modules() {
		for _, imported := range linked().imports {
			if modules()[imported] == nil {
				t.Errorf("%s imports %s, which is missing", name, imported)
			}
		}
		if strings.Contains(linked().definition, "\nimport ") || strings.Contains(linked().definition, "\nexport ") {
			t.Errorf("%s has an import or export of a form that is not understood", name)
		}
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
				if modules()[name] == nil {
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
	if checked < 50 {
		t.Fatalf("only %d calls were found, so this test no longer sees them", checked)
	}
}
