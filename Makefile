PREFIX ?= /usr/local
DESTDIR ?=
# TARGET is an OS/ARCH to install for, if it is not this machine's.
TARGET :=
TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# RELEASES_URL is the page that git discern releases opens. Whoever publishes a build fills it.
RELEASES_URL :=
# DEMO is a command to run amid the demo's tasks, such as 'git discern desk'.
DEMO :=
# The soak runs each of the seeds, such as 1-20 or '3 7', for that many seconds.
SEEDS := 1-20
SOAK_SECONDS := 30
# These scenarios kill a verb at every step, or repeat a long flow for many cases. CI runs them.
SLOW := ^TestScenarios$$/./(kills|^slow_)
# Only these tests may read README.md or docs. The gate reuses a pass of the others when those change.
DOCS_TESTS := ^TestTheManual|^TestScenarios$$/^docs$$

VERBS := $(wildcard git-discern-*)
MODULES := lib $(VERBS) testdata
BUILD := .build
BIN := $(BUILD)/bin
ROOT := $(DESTDIR)$(PREFIX)

# Each is SOURCE:FOLDER, from scripts/shell to a folder below share.
SHELL_FILES := git-discern:bash-completion/completions _git-discern:zsh/site-functions \
	git-discern.fish:fish/vendor_conf.d discern-cd.sh:git-discern

# These keep the executables small. HTTP/2 needs TLS, which serve has no use for on loopback. Most of our code
# only waits for git, so it is neither inlined nor padded. Nor are the parser of flags, the standard packages that
# it links, and serve's HTTP. The packages that compute are still inlined.
NOT_INLINED := git-discern/... github.com/alecthomas/... go/... net/... text/...
INLINED := git-discern/git-discern-patterns/... git-discern/lib/ancestry git-discern/lib/logbook
SMALL := -tags nethttpomithttp2 $(patsubst %,-gcflags=%=-l,$(NOT_INLINED)) $(patsubst %,-gcflags=%=,$(INLINED))
LINK = -ldflags='-s -w -funcalign=8 -X git-discern/lib/release.builtInAddress=$(RELEASES_URL)'
compile = CGO_ENABLED=0 go build $(SMALL) $(LINK) -trimpath -buildvcs=false -o $(1)/ $(addprefix ./,$(VERBS))

.PHONY: build man install uninstall dist test test-code test-docs test-slow soak schemas lint demo picture bench clean

build:
	$(call compile,$(BIN))
	install -m 755 scripts/git-discern $(BIN)/

man: build
	scripts/man $(BIN) $(BUILD)/man

install: man
	$(if $(TARGET),GOOS=$(firstword $(subst /, ,$(TARGET))) GOARCH=$(notdir $(TARGET)) $(call compile,$(BIN)-$(TARGET)))
	install -d "$(ROOT)/bin" "$(ROOT)/share/man/man1"
	install -m 755 scripts/git-discern $(addprefix $(BIN)$(if $(TARGET),-$(TARGET))/,$(VERBS)) "$(ROOT)/bin/"
	install -m 644 $(patsubst %,$(BUILD)/man/%.1,git-discern $(VERBS)) "$(ROOT)/share/man/man1/"
	for file in $(SHELL_FILES); do folder="$(ROOT)/share/$${file#*:}"; \
		install -d "$$folder" && install -m 644 "scripts/shell/$${file%:*}" "$$folder/" || exit; done

uninstall:
	for program in git-discern $(VERBS); do rm -f "$(ROOT)/bin/$$program" "$(ROOT)/share/man/man1/$$program.1"; done
	for file in $(SHELL_FILES); do rm -f "$(ROOT)/share/$${file#*:}/$${file%:*}"; done
	test ! -d "$(ROOT)/share/git-discern" || rmdir "$(ROOT)/share/git-discern"

dist: build
	scripts/dist $(BUILD)/dist $(TARGETS)

# The scenarios run executables, whose changes go test's cache cannot see.
# They also wait a lot, so two for each core keep the machine busy.
go_test = RAPID_SEED=$${RAPID_SEED:-1} go test -count=1 -parallel $$((2 * $$(getconf _NPROCESSORS_ONLN)))

test:
	$(go_test) -skip '$(SLOW)' work

# The two halves of test, for the gate.
test-code:
	$(go_test) -skip '$(SLOW)|$(DOCS_TESTS)' work

# It compiles only the packages that have such a test, with the flag that lets it share the build's cache.
test-docs:
	SCENARIOS_BUILD=$(BUILD)/docs go test -trimpath -count=1 -run '$(DOCS_TESTS)' ./testdata \
		$$(git grep -l '^func TestTheManual' -- '*_test.go' | sed 's,^,./,; s,/[^/]*$$,,' | sort -u)

test-slow:
	cd testdata && go test -count=1 -timeout=30m -run '$(SLOW)' .

soak:
	cd testdata && go test -count=1 -timeout=0 -v -run '^TestSoak$$' . -seeds='$(SEEDS)' -seconds=$(SOAK_SECONDS)

# What serve publishes of the other verbs' answers. make test fails while this is out of date.
schemas:
	go test -count=1 ./git-discern-serve -run '^TestSchemasMatchTheTypes$$' -update

lint:
	for module in $(MODULES); do (cd $$module && go vet ./... && golangci-lint run) || exit; done
	shellcheck .ci/run testdata/bin/* $$(find scripts -type f ! -name '_*' ! -name '*.fish')

demo: build
	@PATH="$(abspath $(BIN)):$$PATH" scripts/demo $(DEMO)

# The README's picture. It needs tmux and perl.
picture: build
	PATH="$(abspath $(BIN)):$$PATH" scripts/picture >$(BUILD)/desk.svg
	mv $(BUILD)/desk.svg docs/

bench: build
	@PATH="$(abspath $(BIN)):$$PATH" scripts/bench/run $(BENCH)

clean:
	rm -rf $(BUILD)
