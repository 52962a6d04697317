package main

import (
	"cmp"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"sync"
	"time"
)

//go:embed pages/app.html
var appPage []byte

// answerDelay is how long the form's answer takes.
const answerDelay = 50 * time.Millisecond

// site serves the race's pages on loopback.
type site struct {
	*httptest.Server
	easels sync.Map
}

func pythonDocs() string { return cmp.Or(os.Getenv("PYTHON_DOCS"), "/usr/share/doc/python3.11/html") }

func newSite() *site {
	s := &site{}
	mux := http.NewServeMux()
	mux.Handle("/python/", http.StripPrefix("/python", http.FileServer(http.Dir(pythonDocs()))))
	mux.HandleFunc("/app", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(appPage) })
	mux.HandleFunc("/orders/{rows}", serveOrders)
	mux.HandleFunc("POST /accounts", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(answerDelay)
		fmt.Fprint(w, welcome(r.FormValue("name"), r.FormValue("email"), r.FormValue("company"), r.FormValue("terms")))
	})
	mux.HandleFunc("/easels/{id}", func(w http.ResponseWriter, r *http.Request) {
		if found, ok := s.easels.Load(r.PathValue("id")); ok {
			found.(easel).ServeHTTP(w, r)
		} else {
			<-r.Context().Done()
		}
	})
	s.Server = httptest.NewServer(mux)
	return s
}

// welcome repeats every field, so only a form that was filled in whole gets the expected answer.
func welcome(name, email, company, terms string) string {
	return fmt.Sprintf("Welcome, %s of %s. We wrote to %s. Terms are %s.", name, company, email, terms)
}

func customer(row int) string { return fmt.Sprintf("Customer %05d", row) }

// serveOrders is a table of five columns, one a button.
func serveOrders(w http.ResponseWriter, r *http.Request) {
	rows, _ := strconv.Atoi(r.PathValue("rows"))
	fmt.Fprint(
		w,
		`<!doctype html><meta charset="utf-8"><title>Orders</title><link rel="icon" href="data:,"><h1>Orders</h1>
<button onclick="this.nextElementSibling.textContent = 'Exported ' + ++this.value + ' times'" value="0">Export</button><p></p>
<table><thead><tr><th>Order<th>Customer<th>Status<th>Total<th>Actions<tbody>`,
	)
	for row := range rows {
		fmt.Fprintf(
			w,
			"<tr><td>%d<td>%s<td>%s<td>$%d.00<td><button>Edit</button>\n",
			1001+row,
			customer(row),
			[]string{"Paid", "Shipped", "Late"}[row%3],
			20+row*37%900,
		)
	}
}

// easel sets the colour of one open page, which asks for its next colour as soon as it has taken the last.
// An empty colour only shows that the page is asking.
type easel chan string

// newEasel returns an easel, and the address of its page.
func (s *site) newEasel() (easel, string) {
	id := rand.Text()
	e := make(easel)
	s.easels.Store(id, e)
	return e, s.URL + "/app?easel=" + id
}

func (e easel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for colour := ""; colour == ""; {
		select {
		case colour = <-e:
			fmt.Fprint(w, colour)
		case <-r.Context().Done():
			return
		}
	}
}

// paint returns when the page's style has the colour, which may be before any frame shows it.
func (e easel) paint(c color.RGBA) error {
	for _, colour := range []string{fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B), ""} {
		select {
		case e <- colour:
		case <-time.After(callTimeout):
			return errors.New("the page does not ask for its colour")
		}
	}
	return nil
}
