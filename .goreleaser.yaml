version: 2
project_name: sightline
builds:
  - main: ./cmd/sightline
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X sightline/internal/base/config.Version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CONTRIBUTING.md, docs, deploy, checks, .claude-plugin]
checksum:
  name_template: checksums.txt
snapshot:
  # Without the g, a commit such as 0123456 would make a version that npm refuses.
  version_template: "{{ .Version }}-g{{ .ShortCommit }}"
release:
  disable: true
changelog:
  disable: true
