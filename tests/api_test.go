package tests

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var extendAPI = flag.Bool("extend-api", false, "add the new exported names to api.txt")

// A released name must keep working, so a line leaves api.txt only by hand.
func TestPublicAPI(t *testing.T) {
	exported := exportedNames(t, os.DirFS(".."))
	text, err := os.ReadFile("api.txt")
	require.NoError(t, err)
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if *extendAPI {
		listed = slices.Compact(slices.Sorted(slices.Values(append(listed, exported...))))
		require.NoError(t, os.WriteFile("api.txt", []byte(strings.Join(listed, "\n")+"\n"), 0o644))
	}
	assert.Empty(t, without(listed, exported), "these are gone or changed, which breaks programs that use them")
	assert.Empty(t, without(exported, listed),
		"these are new; if they are to be public for good, run `go test ./tests -run TestPublicAPI -extend-api`")
}

func without(all, some []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(line string) bool { return slices.Contains(some, line) }), "\n")
}

// exportedNames has a line for each name, field and method that another module can use, with its type.
func exportedNames(t *testing.T, root fs.FS) (lines []string) {
	require.NoError(t, fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := entry.Name(); entry.IsDir() && (name == "internal" || name == "testdata" || name[0] == '.' && file != ".") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return nil
		}
		text, err := fs.ReadFile(root, file)
		require.NoError(t, err)
		parsed, err := parser.ParseFile(token.NewFileSet(), file, text, parser.SkipObjectResolution)
		if err == nil && parsed.Name.Name != "main" {
			for _, line := range declaredIn(parsed) {
				lines = append(lines, path.Dir(file)+": "+line)
			}
		}
		return err
	}))
	slices.Sort(lines)
	return slices.Compact(lines)
}

// spelled writes a type without the names of parameters, which may change.
func spelled(t ast.Expr) string {
	ast.Inspect(t, func(n ast.Node) bool {
		if function, ok := n.(*ast.FuncType); ok {
			for _, list := range []*ast.FieldList{function.Params, function.Results} {
				if list == nil {
					continue
				}
				var unnamed []*ast.Field
				for _, field := range list.List {
					unnamed = append(unnamed, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
				}
				list.List = unnamed
			}
		}
		return true
	})
	return types.ExprString(t)
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	return "[" + strings.TrimSuffix(strings.TrimPrefix(types.ExprString(&ast.FuncType{Params: list}), "func("), ")") + "]"
}

func declaredIn(file *ast.File) (lines []string) {
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if d.Recv != nil {
				receiver = "(" + spelled(d.Recv.List[0].Type) + ") "
			}
			if d.Name.IsExported() && (receiver == "" || ast.IsExported(strings.TrimLeft(receiver, "(*"))) {
				lines = append(lines, "func "+receiver+d.Name.Name+typeParameters(d.Type.TypeParams)+strings.TrimPrefix(spelled(d.Type), "func"))
			}
		case *ast.GenDecl:
			lines = append(lines, declaredBy(d)...)
		}
	}
	return lines
}

func declaredBy(d *ast.GenDecl) (lines []string) {
	valueType := "" // A constant without a value repeats the one before.
	for _, spec := range d.Specs {
		switch s := spec.(type) {
		case *ast.ValueSpec:
			if s.Type != nil {
				valueType = " " + spelled(s.Type)
			} else if s.Values != nil {
				valueType = ""
			}
			for _, name := range s.Names {
				if name.IsExported() {
					lines = append(lines, fmt.Sprintf("%v %s%s", d.Tok, name, valueType))
				}
			}
		case *ast.TypeSpec:
			if s.Name.IsExported() {
				lines = append(lines, membersOf(s)...)
			}
		}
	}
	return lines
}

func membersOf(s *ast.TypeSpec) []string {
	head := "type " + s.Name.Name + typeParameters(s.TypeParams)
	var members *ast.FieldList
	switch t := s.Type.(type) {
	case *ast.StructType:
		head = head + " struct"
		members = t.Fields
	case *ast.InterfaceType:
		head = head + " interface"
		members = t.Methods
	default:
		if s.Assign.IsValid() {
			head += " ="
		}
		return []string{head + " " + spelled(t)}
	}
	lines := []string{head}
	for _, member := range members.List {
		if member.Names == nil {
			lines = append(lines, head+", embeds "+spelled(member.Type))
		}
		for _, name := range member.Names {
			if name.IsExported() {
				lines = append(lines, head+", "+name.Name+" "+spelled(member.Type))
			}
		}
	}
	return lines
}

func TestExportedNames(t *testing.T) {
	assert.Equal(t, []string{
		"p: const A K",
		"p: const B K",
		"p: func (*T) M(int, int) error",
		"p: func F[V any](func(V))",
		"p: type T struct",
		"p: type T struct, X int",
	}, exportedNames(t, fstest.MapFS{
		"p/p.go": {Data: []byte(`package p
const (A K = iota; B; c)
type T struct{ X, y int }
type u struct{ X int }
func (t *T) M(a, b int) (err error)
func (u) M()
func F[V any](visit func(v V))`)},
		"p/internal/q.go": {Data: []byte("package q\nvar Q int")},
	}))
}
