GO     ?= go
PREFIX ?= $(shell [ -w /usr/local/bin ] && echo /usr/local || echo "$$HOME/.local")

# Make has a LINT of its own, which ?= would keep.
ifneq ($(filter default undefined,$(origin LINT)),)
LINT := golangci-lint
endif

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
BINARY    := git-pull-work$(shell $(GO) env GOEXE)
# Empty in a copy of the source that is no clone, even inside another repository.
VERSION   := $(shell [ -e .git ] && git describe --tags --long --always --dirty --abbrev=12)
LDFLAGS   := -s -w -X pullwork/cmd/internal/cli.version=$(VERSION)
DEST       = $(DESTDIR)$(PREFIX)

.PHONY: build test soak check peers clients demo bench docs share install uninstall dist clean

build:
	CGO_ENABLED=0 $(GO) build -trimpath -ldflags '$(LDFLAGS)' -o bin/$(BINARY) ./cmd/git-pull-work

# RACE=1 turns the race detector on, in the tests and in the binary that they run.
GOTEST = $(if $(RACE),CGO_ENABLED=1) $(GO) test $(if $(RACE),-race)

test:
	$(GOTEST) -timeout 60m $(ARGS) ./...

soak:
	PULLWORK_SOAK=1 $(GOTEST) -timeout 6h -count=1 -run Soak $(ARGS) ./...

# The linter caches findings by content, but looks for //nolint at the path where it first
# saw them. A cache shared with a checkout that has since gone would report them all.
check:
	GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache" $(LINT) run ./...
	@for platform in $(PLATFORMS); do \
		echo "go vet for $$platform"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} $(GO) vet ./... || exit 1; \
	done
ifneq ($(wildcard cmd/internal/web/tsconfig.json),)
	.ci/node_modules/.bin/tsc -p cmd/internal/web

check: peers
endif

peers: .ci/node_modules/.package-lock.json

# Not npm ci, which refuses a lock file that lists Backlog.md's binary for one platform only.
.ci/node_modules/.package-lock.json: .ci/package-lock.json
	cd .ci && npm install --no-save --no-audit --no-fund

# Over 1 GB, so apart from the peers.
clients: .ci/clients/node_modules/.package-lock.json

.ci/clients/node_modules/.package-lock.json: .ci/clients/package-lock.json
	cd .ci/clients && npm install --no-save --no-audit --no-fund

demo: build
	PATH="$(CURDIR)/bin:$$PATH" sh docs/demo.sh

bench: build
	$(GO) run ./cmd/internal/dev/bench -binary bin/$(BINARY) $(ARGS)

docs:
	$(GO) run ./cmd/internal/dev/docs -reference docs/commands.md

# Man pages and completions, laid out as they are below PREFIX. The flags are those of
# build, so that Go compiles each package once.
share:
	rm -rf bin/share
	CGO_ENABLED=0 $(GO) run -trimpath ./cmd/internal/dev/docs -share bin/share

install: build share
	mkdir -p "$(DEST)/bin"
	install -m 755 bin/$(BINARY) "$(DEST)/bin/"
	@cd bin && umask 022 && for file in $$(find share -type f); do \
		mkdir -p "$(DEST)/$${file%/*}" && install -m 644 "$$file" "$(DEST)/$$file" || exit 1; \
	done
	@echo "Installed git pull-work, its man pages and completions under $(DEST)"
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo "Add $(PREFIX)/bin to PATH so that git finds it." ;; esac

uninstall:
	rm -f "$(DEST)/bin/$(BINARY)" \
		"$(DEST)"/share/man/man1/git-pull-work.1 "$(DEST)"/share/man/man1/git-pull-work-*.1 \
		"$(DEST)/share/bash-completion/completions/git-pull-work" \
		"$(DEST)/share/zsh/site-functions/_git-pull-work" \
		"$(DEST)/share/fish/vendor_completions.d/git-pull-work.fish" \
		"$(DEST)/share/fish/vendor_conf.d/git-pull-work.fish"

dist:
	@GO='$(GO)' MAKE='$(MAKE_COMMAND)' PROGRAM_LDFLAGS='$(LDFLAGS)' sh packaging/dist.sh

clean:
	rm -rf bin dist
