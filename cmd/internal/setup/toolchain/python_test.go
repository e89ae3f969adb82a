package toolchain

import (
	"strings"
	"testing"
)

func TestPythonsProgramsHaveTheirWindowsNames(t *testing.T) {
	p := project("requirements.txt=pytest", "tests/test_a.py=def test_a(): pass")
	p.Windows = true
	got := p.Find("")
	if got.Check != ".venv/Scripts/python -m pytest" || !strings.HasPrefix(got.Setup, "python -m venv .venv") || !strings.Contains(got.Setup, ".venv/Scripts/pip ") {
		t.Errorf("found %+v", got)
	}
}
