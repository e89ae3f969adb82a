package surface

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// source is the binary's own packages, by their folders.
type source map[string]*unit

// A unit is one package, parsed and typed.
type unit struct {
	*types.Package
	types.Info
	files []*ast.File
}

func loadSource(t *testing.T) source {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-buildvcs=false", "-export", "-deps", "-json=ImportPath,Dir,Export,GoFiles", "./cmd/git-pull-work")
	list.Dir, list.Env, list.Stderr = testkit.Root(t), testkit.HostEnviron(), os.Stderr
	out, err := list.Output()
	check(t, err)

	src, positions, compiled := source{}, token.NewFileSet(), map[string]string{}
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var listed struct {
			ImportPath, Dir, Export string
			GoFiles                 []string
		}
		check(t, decoder.Decode(&listed))
		compiled[listed.ImportPath] = listed.Export
		folder, ours := strings.CutPrefix(listed.ImportPath, "pullwork/")
		if !ours {
			continue
		}
		u := &unit{Info: types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		}}
		for _, name := range listed.GoFiles {
			file, err := parser.ParseFile(positions, filepath.Join(listed.Dir, name), nil, parser.SkipObjectResolution)
			check(t, err)
			u.files = append(u.files, file)
		}
		u.Package, err = config.Check(listed.ImportPath, positions, u.files, &u.Info)
		check(t, err)
		src[folder] = u
	}
	return src
}

// below yields the nodes of type N in some trees.
func below[N, Root ast.Node](roots ...Root) iter.Seq[N] {
	return func(yield func(N) bool) {
		for _, root := range roots {
			for node := range ast.Preorder(root) {
				if n, ok := node.(N); ok && !yield(n) {
					return
				}
			}
		}
	}
}

// text is the value of a string constant, and "" for any other expression.
func (u *unit) text(e ast.Expr) string {
	if value := u.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

// is reports whether an expression's type is the one named, as in "cobra.Command", or points to it.
func (u *unit) is(e ast.Expr, name string) bool {
	return strings.TrimPrefix(typeName(u.TypeOf(e)), "*") == name
}

// keyed returns the fields that a struct literal sets by name.
func keyed(literal *ast.CompositeLit) map[string]ast.Expr {
	fields := map[string]ast.Expr{}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			fields[lastName(pair.Key)] = pair.Value
		}
	}
	return fields
}

// lastName is b for both b and a.b.
func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

func typeName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }
