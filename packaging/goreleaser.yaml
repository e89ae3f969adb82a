# What GoReleaser builds for `make dist`. dist.sh runs it, and sets the variables.
version: 2
project_name: git-pull-work

# Every build is a snapshot: that needs no tag, remote or token, and uploads nothing.
snapshot:
  version_template: "{{ .Env.PACKAGE_VERSION }}"
release:
  disable: true

builds:
  - main: ./cmd/git-pull-work
    # Each package is laid out as a prefix is, with bin beside share.
    binary: bin/git-pull-work
    tool: "{{ .Env.GO }}"
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["{{ .Env.PROGRAM_LDFLAGS }}"]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    # The folder's name has no platform, because a cask has one path for all of them.
    wrap_in_directory: git-pull-work_{{ .Version }}
    # Tar restores owners when root unpacks it, so they must not be the builder's.
    builds_info: {owner: root, group: root, mode: 0755}
    files:
      - src: bin/share
        dst: share
        info: {owner: root, group: root}

nfpms:
  - formats: [deb, rpm]
    description: "{{ .Env.DESCRIPTION }}"
    maintainer: "{{ .Env.MAINTAINER }}"
    section: vcs
    bindir: /usr
    # Only the manual is a tree. An rpm owns a tree's folders, and the others belong to the system.
    contents:
      - {src: bin/share/doc/git-pull-work, dst: /usr/share/doc/git-pull-work, type: tree}
      - {src: bin/share/man/man1/*, dst: /usr/share/man/man1/}
      - {src: bin/share/bash-completion/completions/*, dst: /usr/share/bash-completion/completions/}
      - {src: bin/share/fish/vendor_completions.d/*, dst: /usr/share/fish/vendor_completions.d/}
      - {src: bin/share/fish/vendor_conf.d/*, dst: /usr/share/fish/vendor_conf.d/}
      - {src: bin/share/zsh/site-functions/*, dst: /usr/share/zsh/vendor-completions/, packager: deb}
      - {src: bin/share/zsh/site-functions/*, dst: /usr/share/zsh/site-functions/, packager: rpm}
    rpm:
      buildhost: localhost
    overrides:
      deb:
        dependencies: ["git (>= 1:2.39)"]
      rpm:
        dependencies: ["git >= 2.39"]

homebrew_casks:
  - description: "{{ .Env.DESCRIPTION }}"
    url:
      template: "{{ .Env.DOWNLOAD_URL }}/{{ .ArtifactName }}"
    binary: git-pull-work_#{version}/bin/git-pull-work
    completions:
      bash: git-pull-work_#{version}/share/bash-completion/completions/git-pull-work
      zsh: git-pull-work_#{version}/share/zsh/site-functions/_git-pull-work
      fish: git-pull-work_#{version}/share/fish/vendor_completions.d/git-pull-work.fish
    # A cask names each man page, and the list under `manpages` cannot come from a variable.
    custom_block: |
      {{- range split .Env.MAN_PAGES "\n" }}
      manpage "git-pull-work_{{ $.Version }}/share/man/man1/{{ . }}"
      {{- end }}
    # The program is not signed, and macOS refuses to start an unsigned download.
    hooks:
      post:
        install: |
          system_command "/usr/bin/xattr", args: ["-dr", "com.apple.quarantine", staged_path] if OS.mac?
    # GoReleaser writes no cask without a repository's name. The cask does not contain it.
    repository: {name: unpublished}
    skip_upload: true

scoops:
  - description: "{{ .Env.DESCRIPTION }}"
    url_template: "{{ .Env.DOWNLOAD_URL }}/{{ .ArtifactName }}"
    skip_upload: true

checksum:
  name_template: SHA256SUMS
