export LINT_VERSION := 2.12.2
export DEV_HOME := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/sightline-dev
export LINT_HOME := $(DEV_HOME)/golangci-lint-$(LINT_VERSION)
# The linter's cache holds absolute paths, and gives false findings once the checkout that filled it is gone.
export GOLANGCI_LINT_CACHE := $(DEV_HOME)/lint-cache$(CURDIR)
# scripts/prepare.sh puts the programs that the tests run here.
export PATH := $(DEV_HOME)/tools/bin:$(PATH)
# Without the checkout's path or commit in them, compiled packages serve every checkout.
export GOFLAGS := -trimpath -buildvcs=false
# Property tests draw the same cases on every run.
export RAPID_SEED := 1
export RAPID_NOFAILFILE := true

.PHONY: build generate run test test-raced test-unraced lint bench race widgets soak faults manifests vulncheck prepare devices reference release clients

build release: export GOFLAGS := -trimpath

build: generate
	CGO_ENABLED=0 go build -o bin/sightline ./cmd/sightline

# Compiles the in-page JavaScript. The output is committed, so that go install needs nothing else.
generate:
	CGO_ENABLED=0 go generate ./internal/inpage

run: build
	@sh scripts/prepare.sh run
	bin/sightline serve demo

prepare:
	@sh scripts/prepare.sh test

# Without cgo, it shares its build with the binary that the tests run. It does not see the files that only Windows compiles.
lint: prepare
	CGO_ENABLED=0 $(LINT_HOME)/bin/golangci-lint run --allow-parallel-runners
	GOOS=windows go build ./browser ./internal/chromium ./internal/base/child
	npx biome ci --error-on-warnings
	CGO_ENABLED=0 go run ./scripts/signatures internal/inpage/js
	npx tsc

# The race detector has nothing to watch in these, and would double their time: they make one call at a time, or drive the binary.
UNRACED := e2e/(faults|installing|picturing|source|workbench)$$

# Two packages at a time, one from each group: more browsers than that would starve each other on a small machine.
test: lint
	@$(if $(GOVULNDB)$(GITHUB_ACTIONS),$(MAKE) --no-print-directory vulncheck,echo "govulncheck did not run: it needs its database. Run make vulncheck, or set GOVULNDB.")
	@$(MAKE) --no-print-directory -j 2 test-raced test-unraced

# Driving comes last, when the other group has ended, since its pages must answer within the time that settling allows.
# The linter has run vet already. The race detector would sleep for a second at the end of each package.
test-raced:
	GORACE=atexit_sleep_ms=0 go test -vet=off -race -p 1 -timeout 12m $$(go list ./... | grep -Ev '$(UNRACED)|e2e/driving') ./internal/e2e/driving

test-unraced:
	CGO_ENABLED=0 go test -vet=off -p 1 -timeout 12m $$(go list ./... | grep -E '$(UNRACED)')

# Refuses and delays every CDP command of every action and step. It takes hours: FAULTS narrows it, as in FAULTS="-mode refused -once".
faults: prepare
	CGO_ENABLED=0 go test -count 1 -timeout 0 -parallel 8 -v ./internal/e2e/faults -all -browsers 8 $(FAULTS)

soak: prepare
	go test -tags soak -timeout 30m -v -run Soak ./internal/e2e/serving

# Checks deploy/ against a real kube-apiserver, and against Compose's own parser.
manifests: export PATH := $(DEV_HOME)/cluster/bin:$(PATH)
manifests:
	@sh scripts/prepare.sh deploy
	go test -count 1 -tags manifests -v -run Accepts ./internal/e2e/cluster

# Follows the recipes in docs/install.md, with generators from npm and PyPI.
clients: export PATH := $(DEV_HOME)/clients/bin:$(PATH)
clients:
	@sh scripts/prepare.sh clients
	CGO_ENABLED=0 go test -count 1 -tags clients -v -run Client ./internal/e2e/installing

# Builds everything in dist, and publishes nothing. A commit with no tag gives a snapshot.
release:
	@node scripts/release/main.js
	goreleaser release --clean $(if $(shell git tag --points-at HEAD),--skip=publish,--snapshot)
	node scripts/release/main.js dist

# GOVULNDB names a mirror of the database, or a copy as file:///path.
vulncheck:
	go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 $(if $(GOVULNDB),-db "$(GOVULNDB)") ./...

bench: race
	go test -p 1 -timeout 30m -run '^$$' -bench . -benchtime 9x ./...

race: prepare
	sh bench/prepare.sh
	-go run ./bench

# Asks real widget libraries what came of each step, through Sightline and through Playwright.
widgets: prepare build
	cd bench/widgets && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	node bench/widgets/main.js bin/sightline
	node bench/widgets/main.js bin/sightline --set-aside

devices: prepare
	node scripts/devices.js > internal/chromium/device/devices.json

reference:
	go test ./cmd/sightline -run 'TestReference|TestNothingPromised' -update
