package disk

import "golang.org/x/sys/windows"

// room returns how many more bytes the file system that holds path takes.
func room(path string) (bytes uint64, known bool) {
	folder, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, false
	}
	err = windows.GetDiskFreeSpaceEx(folder, &bytes, nil, nil)
	return bytes, err == nil
}
