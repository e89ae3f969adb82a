package jsonat

import (
	"io/fs"

	"pullwork/cmd/internal/plain"
)

// DecodeFile reads a tool's small file of settings. It returns the zero T if
// there is no folder, or no such file that can be read.
func DecodeFile[T any](folder fs.FS, name string) T {
	const largest = 1 << 20
	var none T
	if folder == nil {
		return none
	}
	if info, err := fs.Stat(folder, name); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return none
	}
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		return none
	}
	text, _ := plain.Decode(data) // what is no text is no JSON either
	settings, err := Decode[T](Whole(text))
	if err != nil {
		return none
	}
	return settings
}
