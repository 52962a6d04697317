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
          (io/fs.File).Close,
          (*os.Root).Close,
          (net.Conn).Close,
          (net.Listener).Close,
          (*database/sql.Rows).Close,
          (*github.com/gofrs/flock.Flock).Close,
          (*sightline/api.Server).Close,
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
    # Imports point only down the table in docs/architecture.md.
    depguard:
      rules:
        cdp:
          files: [$all, "!**/browser/*.go", "!**/internal/chromium/**", "!$test"]
          deny: [{ pkg: github.com/chromedp, desc: only browser and its transport speak CDP }]
        echo:
          files: [$all, "!**/api/*.go"]
          deny: [{ pkg: github.com/labstack/echo, desc: only api knows the HTTP framework }]
        base:
          files: ["**/internal/base/**", "!$test"]
          allow:
            - $gostd
            - github.com/
            - golang.org/x/
            - sightline/internal/base
        chromium:
          files: ["**/internal/chromium/**", "**/internal/inpage/**", "!$test"]
          allow:
            - $gostd
            - github.com/
            - golang.org/x/
            - sightline/internal/base
            - sightline/internal/chromium
            - sightline/internal/inpage
        browser:
          files: ["**/browser/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/
            - golang.org/x/
            - sightline/internal/base
            - sightline/internal/chromium
            - sightline/internal/inpage
            - sightline/browser
        snapshot:
          files: ["**/snapshot/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/
            - golang.org/x/
            - sightline/internal/base
            - sightline/internal/chromium
            - sightline/internal/inpage
            - sightline/browser
            - sightline/snapshot
        pictures:
          files:
            [
              "**/internal/page/source/**",
              "**/internal/page/css/**",
              "**/internal/page/picture/**",
              "**/internal/page/shot/**",
              "**/internal/page/story/**",
              "**/internal/page/settle/**",
              "**/internal/page/explain/**",
              "**/internal/page/compare/**",
              "**/internal/page/trace/**",
              "**/internal/page/logs/**",
              "**/internal/page/har/**",
              "**/internal/page/profile/**",
              "**/internal/page/recording/**",
              "!$test",
            ]
          allow:
            - $gostd
            - github.com/
            - go.yaml.in/yaml
            - golang.org/x/
            - sightline/internal/base
            - sightline/internal/chromium
            - sightline/internal/inpage
            - sightline/browser
            - sightline/snapshot
            - sightline/internal/page/source
            - sightline/internal/page/css
            - sightline/internal/page/picture
            - sightline/internal/page/shot
            - sightline/internal/page/settle
            - sightline/internal/page/explain
            - sightline/internal/page/compare
            - sightline/internal/page/trace
            - sightline/internal/page/logs
            - sightline/internal/page/har
            - sightline/internal/page/profile
            - sightline/internal/page/recording
        pick:
          files: ["**/pick/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/
            - golang.org/x/
            - sightline/internal/base
            - sightline/internal/chromium
            - sightline/internal/inpage
            - sightline/browser
            - sightline/snapshot
            - sightline/internal/page/source
            - sightline/internal/page/css
            - sightline/internal/page/picture
            - sightline/internal/page/shot
            - sightline/internal/page/settle
            - sightline/internal/page/explain
            - sightline/internal/page/compare
            - sightline/internal/page/trace
            - sightline/internal/page/logs
            - sightline/internal/page/har
            - sightline/internal/page/profile
            - sightline/internal/page/recording
            - sightline/pick
        drive:
          files: ["**/internal/page/drive/**", "**/internal/page/expect/**", "**/internal/page/vision/**", "!$test"]
          allow:
            - $gostd
            - github.com/
            - golang.org/x/
            - sightline/internal/base
            - sightline/internal/chromium
            - sightline/internal/inpage
            - sightline/browser
            - sightline/snapshot
            - sightline/internal/page/source
            - sightline/internal/page/css
            - sightline/internal/page/picture
            - sightline/internal/page/shot
            - sightline/internal/page/settle
            - sightline/internal/page/explain
            - sightline/internal/page/compare
            - sightline/internal/page/trace
            - sightline/internal/page/logs
            - sightline/internal/page/har
            - sightline/internal/page/profile
            - sightline/internal/page/recording
            - sightline/pick
            - sightline/internal/page/expect
            - sightline/internal/page/drive
            - sightline/internal/page/vision
        audit:
          files: ["**/internal/page/audit/**", "!$test"]
          allow:
            - $gostd
            - github.com/
            - golang.org/x/
            - sightline/internal/base
            - sightline/internal/chromium
            - sightline/internal/inpage
            - sightline/browser
            - sightline/snapshot
            - sightline/internal/page/source
            - sightline/internal/page/css
            - sightline/internal/page/picture
            - sightline/internal/page/shot
            - sightline/internal/page/settle
            - sightline/internal/page/explain
            - sightline/internal/page/compare
            - sightline/internal/page/trace
            - sightline/internal/page/logs
            - sightline/internal/page/har
            - sightline/internal/page/profile
            - sightline/internal/page/recording
            - sightline/pick
            - sightline/internal/page/expect
            - sightline/internal/page/drive
            - sightline/internal/page/vision
            - sightline/internal/page/audit
        session:
          files: ["**/internal/session/**", "**/internal/state/**", "**/internal/notes/**", "!$test"]
          deny:
            - pkg: sightline/internal/check
            - pkg: sightline/internal/preview
            - pkg: sightline/internal/action
            - pkg: sightline/internal/client
            - pkg: sightline/internal/live
            - pkg: sightline/internal/mcp
            - pkg: sightline/internal/suite
            - pkg: sightline/web
            - pkg: sightline/api
            - pkg: sightline/internal/e2e
        check:
          files: ["**/internal/check/**", "**/internal/preview/**", "!$test"]
          deny:
            - pkg: sightline/internal/action
            - pkg: sightline/internal/client
            - pkg: sightline/internal/live
            - pkg: sightline/internal/mcp
            - pkg: sightline/internal/suite
            - pkg: sightline/web
            - pkg: sightline/api
            - pkg: sightline/internal/e2e
        action:
          files: ["**/internal/action/**", "!$test"]
          deny:
            - pkg: sightline/internal/client
            - pkg: sightline/internal/live
            - pkg: sightline/internal/mcp
            - pkg: sightline/internal/suite
            - pkg: sightline/web
            - pkg: sightline/api
            - pkg: sightline/internal/e2e
        callers:
          files: ["**/internal/client/**", "**/internal/live/**", "!$test"]
          deny:
            - pkg: sightline/internal/mcp
            - pkg: sightline/internal/suite
            - pkg: sightline/web
            - pkg: sightline/api
            - pkg: sightline/internal/e2e
        tools:
          files: ["**/internal/mcp/**", "**/internal/suite/**", "**/web/*.go", "!$test"]
          deny:
            - pkg: sightline/api
            - pkg: sightline/internal/e2e
        api:
          files: ["**/api/*.go", "!$test"]
          deny:
            - pkg: sightline/internal/e2e
  exclusions:
    paths: [node_modules]
formatters:
  enable: [gci, gofumpt, golines]
  settings:
    gci:
      sections: [standard, default, prefix(sightline/)]
    gofumpt:
      module-path: sightline
    golines:
      max-len: 120
      reformat-tags: false
  exclusions:
    paths: [node_modules]
