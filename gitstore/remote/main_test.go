package remote

import (
	"testing"

	"pullwork/gitstore/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }
