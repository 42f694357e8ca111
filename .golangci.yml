version: "2"
run:
  allow-serial-runners: true
linters:
  default: standard
  enable: [copyloopvar, durationcheck, errorlint, gocritic, misspell, modernize, nilnesserr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      # It returns its receiver, for chaining.
      exclude-functions: ["(*git-discern/lib/result.Error).Hint"]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
