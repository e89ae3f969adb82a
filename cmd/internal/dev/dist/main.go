// Dist cross-compiles the tool for each OS/ARCH argument, packs each binary with
// the man pages and completions, and writes SHA256SUMS. `make dist` runs it.
//
// An archive holds one folder laid out as an install prefix is (bin, share), so
// unpacking it into one is the whole install.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	version = flag.String("version", "", "the version in the archives' names")
	ldflags = flag.String("ldflags", "", "flags for the linker")
	share   = flag.String("share", "bin/share", "the `folder` of man pages and completions")
	out     = flag.String("out", "dist", "the `folder` to write")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(platforms []string) error {
	if err := os.MkdirAll(*out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		name, archive, err := release(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(*out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(*out, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(*out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// release builds one platform's archive.
func release(platform string) (name string, archive []byte, err error) {
	goos, goarch, _ := strings.Cut(platform, "/")
	name = strings.TrimSuffix("git-pull-work_"+*version, "_") + "_" + goos + "_" + goarch
	program := "git-pull-work"
	extension := ".tar.gz"
	pack := packTar
	if goos == "windows" {
		program += ".exe"
		extension = ".zip"
		pack = packZip
	}
	stage, err := os.MkdirTemp("", "pull-work-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)

	prefix := filepath.Join(stage, name)
	build := exec.Command("go", "build", "-trimpath", "-ldflags", *ldflags, "-o", filepath.Join(prefix, "bin", program), "./cmd/git-pull-work")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	if err := errors.Join(
		os.CopyFS(filepath.Join(prefix, "share"), os.DirFS(*share)),
		os.CopyFS(filepath.Join(prefix, "share", "doc", "git-pull-work"), os.DirFS("docs")),
	); err != nil {
		return "", nil, err
	}
	var b bytes.Buffer
	err = pack(&b, os.DirFS(stage))
	return name + extension, b.Bytes(), err
}

// packTar leaves out owners, which tar would restore when root unpacks it, and
// folders, whose modes it would impose on the prefix.
func packTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	err := fs.WalkDir(files, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		data, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		header := &tar.Header{Name: path, Size: int64(len(data)), Mode: 0o644, ModTime: info.ModTime()}
		if strings.HasSuffix(path, "/bin/git-pull-work") {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err = archive.Write(data)
		return err
	})
	return errors.Join(err, archive.Close(), compressed.Close())
}

func packZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
