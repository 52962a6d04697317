export LINT_VERSION := 2.12.2
export LINT_HOME := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/sightline-dev/golangci-lint-$(LINT_VERSION)
# Property tests draw the same cases on every run.
export RAPID_SEED := 1
export RAPID_NOFAILFILE := true

.PHONY: build run test lint bench prepare devices reference

build:
	CGO_ENABLED=0 go build -o bin/sightline ./cmd/sightline

run: build
	@sh scripts/prepare.sh run
	bin/sightline serve demo

prepare:
	@sh scripts/prepare.sh test

lint: prepare
	$(LINT_HOME)/bin/golangci-lint run --allow-parallel-runners
	npx biome ci --error-on-warnings
	npx tsc

# One package at a time, since each runs a browser.
test: lint
	go test -race -p 1 -timeout 12m ./...

bench: prepare
	go test -p 1 -run '^$$' -bench . -benchtime 9x ./... | grep -v 'no test files'

devices: prepare
	node scripts/devices.js > browser/devices.json

reference:
	go test ./cmd/sightline -run TestReference -update
