PREFIX ?= /usr/local
DESTDIR ?=

VERBS := $(wildcard git-discern-*)
MODULES := lib $(VERBS) testdata
BIN := .build/bin

.PHONY: build install uninstall test lint demo bench clean

build:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o $(BIN)/ $(addprefix ./,$(VERBS))
	install -m 755 scripts/git-discern $(BIN)/

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(addprefix $(BIN)/,git-discern $(VERBS)) "$(DESTDIR)$(PREFIX)/bin/"

uninstall:
	for program in git-discern $(VERBS); do rm -f "$(DESTDIR)$(PREFIX)/bin/$$program"; done

# The scenarios run executables, whose changes go test's cache cannot see.
test:
	RAPID_SEED=$${RAPID_SEED:-1} go test -count=1 work

lint:
	for module in $(MODULES); do (cd $$module && go vet ./... && golangci-lint run) || exit; done
	shellcheck .ci/run testdata/bin/* $$(find scripts -type f)

demo: build
	@PATH="$$PWD/$(BIN):$$PATH" scripts/demo

bench: build
	@PATH="$$PWD/$(BIN):$$PATH" scripts/bench/run $(BENCH)

clean:
	rm -rf .build
