package surface

import (
	"go/ast"
	"go/types"
	"strings"
	"testing"
)

// Every change to a record is a method of selection.Record, so that its rules live once.
// A value that is only being put together, such as a Holder in a variable, is no record.
func TestOnlySelectionChangesARecord(t *testing.T) {
	for folder, u := range loadSource(t) {
		if folder == "selection" {
			continue
		}
		for statement := range below[*ast.AssignStmt](u.files...) {
			for _, left := range statement.Lhs {
				if u.isPartOfRecord(left) {
					t.Errorf("%s assigns to %s", folder, types.ExprString(left))
				}
			}
		}
	}
}

// isPartOfRecord reports whether e lies in a record, or behind a pointer to a part of one.
func (u *unit) isPartOfRecord(e ast.Expr) bool {
	var whole ast.Expr
	switch e := e.(type) {
	case *ast.SelectorExpr:
		whole = e.X
	case *ast.IndexExpr:
		whole = e.X
	case *ast.StarExpr:
		whole = e.X
	default:
		return false
	}
	if u.TypeOf(whole) == nil {
		return false // it names a package
	}
	name, isPointer := strings.CutPrefix(typeName(u.TypeOf(whole)), "*")
	switch strings.TrimPrefix(name, "selection.") {
	case "Record":
		return strings.HasPrefix(name, "selection.")
	case "Lease", "Merge", "Loss", "Return", "Question", "Remark", "PullRequest", "Submission":
		if isPointer && strings.HasPrefix(name, "selection.") {
			return true
		}
	}
	return u.isPartOfRecord(whole)
}
