// Package web holds the workbench: plain modules with no build step, embedded in the binary.
package web

import (
	"embed"
	"net/http"
)

//go:embed index.html static
var files embed.FS

// Nothing may load from outside, run inline, or frame the page.
const policy = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Handler serves the workbench at / and /static/.
func Handler() http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		server.ServeHTTP(w, r)
	})
}
