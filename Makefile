export CGO_ENABLED := 0

COMMIT := $(shell git describe --always --dirty 2>/dev/null)
BUILD := go build -trimpath -ldflags '-s -w -X main.commit=$(COMMIT)'
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build demo test lint fixtures answers bench dist clean

build:
	$(BUILD) -o structlens ./cmd/structlens

demo: build
	./structlens audit fixtures/bin/demo

test:
	go test -timeout 40m ./...

lint:
	golangci-lint run
	go vet ./...

# Rebuilds the committed binaries. It needs the compilers that .ci/run installs.
fixtures:
	$(MAKE) -B -C fixtures

# Records what the compilers say about the generated records, for tests that run
# without them. CI=true makes a missing compiler an error.
answers:
	CI=true go test ./fixtures/conformance -count 1 -run AnswersAreStill -update-answers

bench: build
	.ci/bench

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=structlens-$$os-$$arch; \
		mkdir -p dist/$$name; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/$$name/ ./cmd/structlens; \
		cp -R README.md CHANGELOG.md docs dist/$$name/; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && shasum -a 256 *.tar.gz > SHA256SUMS

clean:
	rm -rf structlens dist
