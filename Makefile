export CGO_ENABLED := 0

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build demo test test-race test-32bit lint fixtures answers bench dist clean

build:
	go build -trimpath -ldflags '-s -w' -o structlens ./cmd/structlens

demo: build
	./structlens audit fixtures/bin/demo

test:
	go test -timeout 40m ./...

# The race detector needs cgo, and makes tests many times slower. So it gets the
# tests that need no compiler, and a small share of the others. By default it would
# also wait a second after each command that a script runs.
test-race: export CGO_ENABLED := 1
test-race: export GORACE := atexit_sleep_ms=0
test-race:
	go test -race -short -skip TestDamaged ./...
	go test -race ./cmd/structlens -run TestDamaged -damaged 100
	go test -race ./fixtures/conformance -run 'TestPlainRecords|TestWideRecords' -records 30

# An x86-64 Linux host can run the tests for 386. Those for ARM are only compiled.
test-32bit:
	GOARCH=arm go build ./...
	GOARCH=arm go vet ./...
	GOARCH=386 go build ./...
	GOARCH=386 go vet ./...
	GOARCH=386 go test -short ./...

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
	.ci/dist $(PLATFORMS)

clean:
	rm -rf structlens dist
