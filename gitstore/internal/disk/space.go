package disk

// Full reports whether the file system that holds a folder is known to have next to no room.
func Full(folder string) bool {
	const nextToNone = 1 << 20
	bytes, known := room(folder)
	return known && bytes < nextToNone
}
