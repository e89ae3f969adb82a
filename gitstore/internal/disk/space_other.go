//go:build !linux && !darwin && !windows

package disk

func room(string) (bytes uint64, known bool) { return 0, false }
