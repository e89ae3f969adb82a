// Floor does the least that any tool must do with a board, on one thread: it
// lists a folder and stats each page, or with -read reads each.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	read := flag.Bool("read", false, "read every page")
	flag.Parse()
	fmt.Println(sizeOfFolder(flag.Arg(0), *read), "bytes")
}

func sizeOfFolder(folder string, read bool) (total int64) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() {
			total += sizeOfFolder(path, read)
			continue
		}
		size, err := sizeOf(path, read)
		if err != nil {
			log.Fatal(err)
		}
		total += size
	}
	return total
}

func sizeOf(path string, read bool) (int64, error) {
	if read {
		data, err := os.ReadFile(path)
		return int64(len(data)), err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
