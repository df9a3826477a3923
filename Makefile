GO            ?= go
GOLANGCI_LINT ?= golangci-lint
RUFF          ?= ruff
MYPY          ?= mypy
VERSION       ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS     ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
BENCH         ?= .
DIST          ?= dist
STAMP          = -X github.com/tinytile/tinytile/internal/tool/command.release=$(VERSION)

.PHONY: build test lint lint-python generate bench bench-go bench-interpreter bench-kernels bench-models dist clean

# A static binary starts 2 ms sooner.
build:
	CGO_ENABLED=0 $(GO) build -ldflags='$(STAMP)' -o bin/tinytile-interp ./cmd/tinytile-interp

test:
	$(GO) test -timeout 30m ./...

lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "gofmt would change:" $$unformatted; exit 1; }
	$(GO) build ./...
	$(GO) vet ./...
	$(GOLANGCI_LINT) run ./...

# Each folder is a program of its own, and two have a module of the same name.
lint-python:
	$(RUFF) check --no-cache .
	set -e; for folder in benchmarks/kernels benchmarks/models examples/embed; do $(MYPY) --cache-dir=/dev/null $$folder; done

generate:
	$(GO) generate ./...

bench: bench-go bench-interpreter bench-kernels

bench-go:
	$(GO) test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem ./...

bench-interpreter: build
	$(GO) run ./benchmarks/interpreter

bench-kernels: build
	benchmarks/kernels/compare.py
	benchmarks/kernels/blas.py

# Needs the peers that `benchmarks/models/compare.py --help` lists.
bench-models: build
	benchmarks/models/compare.py --constants
	benchmarks/models/compare.py

dist:
	mkdir -p $(DIST) && rm -f $(DIST)/tinytile-interp-*.tar.gz
	set -e; for platform in $(PLATFORMS); do \
		name=tinytile-interp-$(VERSION)-$$platform; \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} \
			$(GO) build -trimpath -ldflags='-s -w $(STAMP)' -o $(DIST)/$$name/tinytile-interp ./cmd/tinytile-interp; \
		cp -R $(wildcard LICENSE NOTICE README.md CONTRIBUTING.md docs examples) $(DIST)/$$name/; \
		tar -C $(DIST) -czf $(DIST)/$$name.tar.gz $$name; \
		rm -r $(DIST)/$$name; \
	done
	cd $(DIST) && $$(command -v sha256sum || echo shasum -a 256) tinytile-interp-*.tar.gz > SHA256SUMS

clean:
	rm -rf bin dist
