package markup

import (
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		`const a = useState<Item>(x < y); return <p>1</p>`:            "p",
		`<Card action={<a href="#">All</a>}><b /></Card>`:             "Card a b",
		"// <i>\n<ul>{/* <u> */}<><li /></></ul>":                     "ul li",
		"<input\n  // don't submit, it's <b>\n  type=\"text\" /><hr>": "input hr",
	} {
		var names []string
		for _, tag := range Scan("a.tsx", text) {
			names = append(names, tag.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s has the tags %q, want %q", text, got, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`<Card a={<b c="d">e</b>} {...f}>{g && <p class="h {i}">j</p>}<></></Card>`)
	f.Add(`<template><p v-if="a > b" @click='c'>{{ d }}</p></template><style>a>b{}</style>`)
	f.Add(`{#if a}<p>b{:else}<List<T> x=y /* z */ />{/if}<!-- <a`)
	f.Add(`<table><tr><td data-sightline-place="9 99999">1<td><b><p></b></table><svg><a/>`)
	f.Add(`<html><body><body data-sightline-place="9 99999"><p =`)
	chain := Chain{{Tag: "p", Text: "j", Twins: 2, Index: 1}, {Tag: "td"}, {Tag: "tbody"}}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tags := range [][]*Tag{Scan("a.jsx", text), Scan("a.vue", text), ParseHTML(text)} {
			for _, tag := range tags {
				if tag.Start >= 0 && (tag.End <= tag.Start || tag.End > len(text) || text[tag.Start] != '<') {
					t.Fatalf("%s is said to be at %d to %d", tag.Name, tag.Start, tag.End)
				}
			}
			Best(tags, chain)
			At(tags, text, len(text)/2)
		}
	})
}
