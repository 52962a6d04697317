// Package checking tests check files, recordings and previews, through the binary and the service.
package checking

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
)

type fields = testkit.Fields

func TestMain(m *testing.M) { testkit.Main(m) }

func write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func read(t testing.TB, parts ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

const password = "s3cret/Horse+9"

// shop is an app with a sign-in, a page that moves, and pages that fail.
type shop struct {
	URL     string
	signIns atomic.Int32
	word    atomic.Value
}

func serveShop(t testing.TB) *shop {
	s, mux := &shop{}, http.NewServeMux()
	s.word.Store("Total")
	page := func(path, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>"+body) })
	}
	page(
		"GET /login",
		`<form method=post><label>Email <input name=email></label><label>Password <input type=password name=password></label><button>Sign in</button></form>`,
	)
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") != password {
			http.Error(w, "Wrong password", http.StatusUnauthorized)
			return
		}
		s.signIns.Add(1)
		http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("email"), HttpOnly: true})
		http.Redirect(w, r, "/account", http.StatusSeeOther)
	})
	mux.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		if user, err := r.Cookie("user"); err == nil {
			fmt.Fprintf(
				w,
				"<!doctype html><h1>Welcome, %s</h1><p>%s</p>",
				html.EscapeString(user.Value),
				html.EscapeString(r.Header.Get("X-Team")),
			)
		} else {
			http.Error(w, "Sign in first", http.StatusForbidden)
		}
	})
	mux.HandleFunc("/word", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, s.word.Load()) })
	page(
		"/lively",
		`<style>@keyframes spin {to {rotate: 360deg}} @keyframes in {from {opacity: 0; translate: 0 40px}} i {display: inline-block; animation: spin 1s linear infinite}</style>
		<h1 style="animation: in 3s">Basket</h1><i>◢</i><input aria-label=Code autofocus><p id=word></p><p id=clock style="width: 200px"></p>
		<script>setTimeout(async () => word.textContent = await (await fetch("/word")).text() + ": 128", 80); setInterval(() => clock.textContent = Date.now(), 20)</script>`,
	)
	page(
		"/faults",
		`<a href=/broken>Broken</a><button onclick="setTimeout(() => { throw new TypeError('late <b>boom') }, 40)">Throw</button><button>Calm</button>`,
	)
	page(
		"/echo",
		`<input aria-label=Key oninput="shown.textContent = 'Your key is ' + value; console.log(value.toUpperCase()); history.replaceState(0, '', '?k=' + encodeURIComponent(value))"><p id=shown></p>`,
	)
	mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "It broke", http.StatusInternalServerError)
	})
	s.URL = testkit.Serve(t, mux)
	return s
}
