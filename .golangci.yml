version: "2"
linters:
  default: standard
  enable: [bodyclose, containedctx, depguard, errorlint, misspell, nilerr, revive, unconvert]
  settings:
    errcheck:
      # Deferred closes of things that were only read, and messages to the terminal.
      exclude-functions:
        [
          (io.Closer).Close,
          (io.ReadCloser).Close,
          (*os.File).Close,
          (*os.Root).Close,
          (net.Conn).Close,
          (net.Listener).Close,
          (*database/sql.Rows).Close,
          (*github.com/gofrs/flock.Flock).Close,
          os.Remove,
          os.RemoveAll,
          fmt.Fprintln,
          fmt.Fprintf,
          fmt.Fprint,
        ]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: error-return
        - name: unreachable-code
    # Imports point only up the table in docs/architecture.md.
    depguard:
      rules:
        cdp:
          files: [$all, "!**/browser/*.go", "!$test"]
          deny: [{ pkg: github.com/chromedp, desc: only browser speaks CDP }]
        echo:
          files: [$all, "!**/api/*.go"]
          deny: [{ pkg: github.com/labstack/echo, desc: only api knows the HTTP framework }]
        browser:
          files: ["**/browser/*.go", "!$test"]
          allow:
            [
              $gostd,
              github.com/,
              golang.org/x/sys,
              sightline/internal/chromium/debugport,
              sightline/internal/base/fault,
              sightline/internal/base/scrub,
              sightline/internal/base/netpolicy,
              sightline/internal/inpage,
            ]
        snapshot:
          files: ["**/snapshot/*.go", "!$test"]
          allow: [$gostd, github.com/, sightline/browser, sightline/internal/base/fault, sightline/internal/base/scrub]
        below-sessions:
          files:
            [
              "**/internal/page/source/**",
              "**/pick/*.go",
              "**/internal/page/drive/*.go",
              "**/internal/notes/annotation/*.go",
              "**/internal/notes/agent/*.go",
              "!$test",
            ]
          deny:
            [
              { pkg: sightline/internal/session },
              { pkg: sightline/internal/action },
              { pkg: sightline/api },
              { pkg: sightline/internal/mcp },
            ]
  exclusions:
    paths: [node_modules]
formatters:
  enable: [gofmt]
  exclusions:
    paths: [node_modules]
