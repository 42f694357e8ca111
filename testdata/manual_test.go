package scenarios

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// The gate reuses a pass of `make test-code` when only README.md or docs have changed, so no test
// in it may read them. This finds the paths that are written out, and none that is computed.
func TestOnlyTestsOfTheManualReadIt(t *testing.T) {
	project := os.DirFS("..")
	manualInScript := regexp.MustCompile(`PROJECT}?"?/(docs|[^/\s]*\.md|scripts/demo)`)
	err := fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		isScript := strings.HasSuffix(name, ".txtar") && path.Dir(name) != "testdata/docs"
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !isScript && !strings.HasSuffix(name, "_test.go"):
			return nil
		}
		content, err := fs.ReadFile(project, name)
		switch {
		case err != nil:
			return err
		case !isScript:
			return checkGoTest(t, name, content)
		case manualInScript.Match(content):
			t.Errorf("%s reads the manual, and so belongs in testdata/docs", name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkGoTest(t *testing.T, name string, content []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, declaration := range file.Decls {
		if f, isFunc := declaration.(*ast.FuncDecl); isFunc && strings.HasPrefix(f.Name.Name, "TestTheManual") {
			continue
		}
		for node := range ast.Preorder(declaration) {
			target := path.Join(path.Dir(name), pathGivenTo(node))
			if strings.HasPrefix(target+"/", "docs/") || path.Dir(target) == "." && path.Ext(target) == ".md" {
				t.Errorf("%s reads %s outside a function named TestTheManual…", name, target)
			}
		}
	}
	return nil
}

// pathGivenTo joins the literal arguments of a call into os or filepath. It is empty for any other node.
func pathGivenTo(node ast.Node) (joined string) {
	call, isCall := node.(*ast.CallExpr)
	if !isCall {
		return ""
	}
	if function := types.ExprString(call.Fun); !strings.HasPrefix(function, "os.") &&
		!strings.HasPrefix(function, "filepath.") {
		return ""
	}
	for _, argument := range call.Args {
		if literal, isLiteral := argument.(*ast.BasicLit); isLiteral {
			text, _ := strconv.Unquote(literal.Value)
			joined = path.Join(joined, text)
		}
	}
	return joined
}
