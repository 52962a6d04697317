package markup

import (
	"strings"
	"testing"
)

// Each template has the same list in its own language. The wanted tag is the link in the else branch.
var templates = map[string]string{
	"a.html": `{% extends "base.html" %}{# <a class="gone"> #}{% block main %}<ul class="list">{% for o in orders if o.n > 1 %}
		<li{% if o.late %} class="late"{% endif %}>{% if o.url %}<a class="open" href="{{ o.url }}">{% else %}<a href="{% url "order" o.id %}">{% endif %}{{ o.name }}</a>{% endfor %}</ul>{% endblock %}`,
	"a.twig": `<ul class="list">{%- for o in orders -%}<li class="{{ o.late ? 'late' }}">
		{%- if o.url -%}<a class="open" href="{{ o.url }}">{{ o.name }}</a>{%- else -%}<a href="{{ path('order', {id: o.id}) }}">{{ o.name }}</a>{% endif %}</li>{% endfor %}</ul>`,
	"a.html.erb": `<%# <a class="gone"> %><ul class="list"><% @orders.each do |o| %><li class="<%= "late" if o.due > now %>">
		<% if o.url %><a class="open" href="<%= o.url %>"><%= o.name %></a><% else %><a href="<%= order_path(o) %>"><%= o.name %></a><% end %></li><% end %></ul>`,
	"a.ejs": `<ul class="list"><% orders.forEach((o) => { %><li class="<%= o.late ? 'late' : '' %>">
		<% if (o.url) { %><a class="open" href="<%= o.url %>"><%= o.name %></a><% } else { %><a href="/o/<%= o.id %>"><%- o.name %></a><% } %></li><% }) %></ul>`,
	"a.blade.php": `{{-- <a class="gone"> --}}<ul class="list">@foreach ($orders->where('n', '>', 1) as $o)<li @class(['late' => $o->late])>
		@if ($o->url)<a class="open" href="{{ $o->url }}">{{ $o->name }}</a> @else <a href="{{ route('order', $o) }}">{!! $o->name !!}</a> @endif</li> @endforeach</ul>`,
	"a.tmpl": `{{/* <a class="gone"> */}}<ul class="list">{{- range .Orders }}<li class="{{if .Late}}late{{end}}">
		{{with .URL}}<a class="open" href="{{.}}">{{$.Name}}</a>{{else}}<a href="/o/{{.ID}}">{{.Name}}</a>{{end}}</li>{{end}}</ul>`,
	"a.php": `<ul class="list"><?php foreach ($orders as $o): ?><li class="<?= $o->late ? 'late' : '' ?>">
		<?php if ($o->url): ?><a class="open" href="<?= $o->url ?>"><?= $o->name ?></a><?php else: ?><a href="/o/<?= $o->id ?>"><?php echo $o->name ?></a><?php endif ?></li><?php endforeach ?></ul>`,
}

var linkInList = Chain{
	{Tag: "a", Attributes: map[string]string{"href": "/o/7"}, Text: "Alder", Content: "Alder", Twins: 1},
	{Tag: "li", Classes: []string{"late"}, Children: []string{"a"}, Content: "Alder", Index: 3, Twins: 9},
	{Tag: "ul", Classes: []string{"list"}, Children: []string{"li"}, Twins: 1},
	{Tag: "body", Twins: 1},
}

func TestEachLanguageOfTemplate(t *testing.T) {
	for name, text := range templates {
		tags := ScanTemplate(name, text)
		found := Search([]File{{Name: name, Tags: tags}}, linkInList, Page{Classes: []string{"list", "late"}})
		if len(tags) != 4 || len(found) == 0 || found[0].Tag.Start != strings.LastIndex(text, "<a ") ||
			found[0].Local <= 0 {
			t.Errorf("%s has %d tags, and the candidates %+v", name, len(tags), found)
			continue
		}
		if link := found[0].Tag; !link.Optional || link.Parent.Name != "li" || !link.Parent.Optional ||
			len(link.Texts) > 0 {
			t.Errorf("%s: the link is %+v", name, link)
		}
	}
}

func FuzzScanTemplate(f *testing.F) {
	for _, text := range templates {
		f.Add(text)
	}
	f.Add("<a\x01 {{ }}>{% else %}{% endif %}\xff<{{a}}>@php")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.html", "a.blade.php"} {
			tags := ScanTemplate(name, text)
			for _, tag := range tags {
				if tag.Name == "" || tag.Opening(text)[0] != '<' || len(tag.Inner(text)) > len(text) {
					t.Fatalf("%q is said to be at %d to %d", tag.Name, tag.Start, tag.End)
				}
			}
			Search([]File{{Name: name, Tags: tags}}, linkInList, Page{})
		}
	})
}
