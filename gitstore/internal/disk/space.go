package disk

// Full reports whether the file system that holds a folder is known to have next to no room.
func Full(folder string) bool { return hasLessThan(folder, 1<<20) }

// Low reports whether it is known to have so little room that a build may fill it.
func Low(folder string) bool { return hasLessThan(folder, 512<<20) }

func hasLessThan(folder string, limit uint64) bool {
	bytes, known := room(folder)
	return known && bytes < limit
}
