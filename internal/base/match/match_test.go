package match

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type pair struct {
	a, b string
	want bool
}

func check(t *testing.T, matches func(a, b string) bool, pairs []pair) {
	t.Helper()
	for _, p := range pairs {
		if got := matches(p.a, p.b); got != p.want {
			t.Errorf("%q and %q gave %t", p.a, p.b, got)
		}
	}
}

func TestAddress(t *testing.T) {
	check(t, Address, []pair{
		{"/api/städte", "http://a.test/api/st%C3%A4dte", true},
		{"/api/st%c3%a4dte", "http://a.test/api/st%C3%A4dte", true},
		{"/api/städte", "http://a.test/api/sta%CC%88dte", true},
		{"/my file", "http://a.test/my%20file.pdf", true},
		{"q=a b", "http://a.test/?q=a+b", true},
		{"q=a+b", "http://a.test/?q=a%20b", true},
		{"q=c++", "http://a.test/?q=c%2B%2B", true},
		{"ids[]=1", "http://a.test/?ids%5B%5D=1", true},
		{"100%", "http://a.test/100%25", true},
		{"/städte/*/straßen", "http://a.test/st%C3%A4dte/7/stra%C3%9Fen", true},
		{"münchen.test/a", "http://xn--mnchen-3ya.test:8080/a", false},
		{"münchen.test:8080/a", "http://xn--mnchen-3ya.test:8080/a", true},
		{"HTTPS://A.test:443/a", "https://a.test/a", true},
		{"next=/account", "http://a.test/login?next=%2Faccount", true},
		{"next=%2faccount", "http://a.test/login?next=/account", true},
		{"/account", "http://a.test/login?next=%2Faccount", false},
		{"/account?tab=1", "http://a.test/login?next=%2Faccount%3Ftab%3D1", false},
		{"/a%2Ab", "http://a.test/axb", false},
		{"/Account", "http://a.test/account", false},
		{"/b*/a", "http://x.test/a/b", false},
	})
}

func TestWholeAddress(t *testing.T) {
	check(t, WholeAddress, []pair{
		{"http://a.test/ä", "http://a.test/%C3%A4", true},
		{"http://a.test/ä", "http://a.test/%C3%A4/more", false},
		{"http://a.test/*?x=1", "http://a.test/b?x=1?x=1", true},
		{"ab*ba", "aba", false},
	})
	check(t, SameAddress, []pair{
		{"http://a.test/*", "http://a.test/*", true},
		{"http://a.test/*", "http://a.test/b", false},
	})
}

func TestAValueMatchesHoweverItIsEncoded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOfN(rapid.RuneFrom([]rune("aZ9 äß日/?=:[]\"'~")), 1, 12, -1).Draw(t, "value")
		for _, encoded := range []string{url.QueryEscape(value), url.PathEscape(value)} {
			if !WholeAddress("http://a.test/?q="+value, "http://a.test/?q="+encoded) {
				t.Fatalf("%q does not match %q", value, encoded)
			}
		}
	})
}

func TestFilter(t *testing.T) {
	check(t, Filter, []pair{
		{"", "anything", true},
		{"post*/STÄDTE", "POST http://a.test/st%C3%A4dte 200", true},
		{"can't  load", "Can’t load", true},
		{"get", "POST http://a.test/", false},
	})
}

func TestWords(t *testing.T) {
	check(t, Words, []pair{
		{"Order  Saved.", "order saved", true},
		{"It’s  INVALID", "it's inval", true},
		{"Unsaved", "saved", false},
		{"DraftSaved", "saved", true},
		{"15 items", "5 items", false},
		{"Total 1,250", "250", false},
		{"Total 12.50", "total 12", false},
		{"Total 12.", "total 12", true},
		{"保存しました", "しました", true},
	})
}

func TestFrontPage(t *testing.T) {
	check(t, FrontPage, []pair{
		{"http://a.test", "http://a.test/dashboard", true},
		{"http://a.test/", "http://a.test/#/flow/1", true},
		{"http://a.test/", "http://a.test/users/sign_in", false},
		{"http://a.test/", "http://a.test/?page=login", false},
		{"http://a.test/", "http://b.test/dashboard", false},
		{"http://a.test/orders", "http://a.test/dashboard", false},
		{"http://a.test/#/orders", "http://a.test/#/dashboard", false},
	})
}

func TestSamePage(t *testing.T) {
	check(t, SamePage, []pair{
		{"http://a.test", "https://www.a.test/", true},
		{"http://u:p@a.test/docs", "http://a.test/docs/", true},
		{"http://a.test/docs/index.html", "http://a.test/docs/", true},
		{"http://a.test/about.html", "http://a.test/about", true},
		{"http://a.test/about", "http://a.test/en-GB/about", true},
		{"http://a.test/städte#top", "http://a.test/st%C3%A4dte", true},
		{"http://a.test/", "http://a.test/#/", true},
		{"http://a.test/list?q=a b", "http://a.test/list?page=1&q=a+b", true},
		{"http://a.test/lab?token=1&utm_source=x", "http://a.test/lab", true},
		{"http://a.test/account", "http://a.test/login?next=/account", false},
		{"http://a.test/account", "http://a.test/login/account", false},
		{"http://a.test/", "http://a.test/login", false},
		{"http://a.test/", "http://a.test/?page=login", false},
		{"http://a.test/#/orders", "http://a.test/#/login", false},
		{"http://a.test/?id=3", "http://a.test/?id=4", false},
		{"http://a.test/?id=3", "http://a.test/", false},
		{"http://a.test:3000/", "http://a.test:4000/", false},
		{"http://a.test/", "about:blank", false},
	})
}

func TestSameOrigin(t *testing.T) {
	check(t, SameOrigin, []pair{
		{"https://A.test:443/a", "https://a.test/b", true},
		{"https://a.test/", "http://a.test/", false},
		{"https://a.test/", "https://a.test@b.test/", false},
		{"https://a.test/", `https://b.test\@a.test/`, false},
		{"about:blank", "about:blank", false},
	})
}

func FuzzAnAddressMatchesItself(f *testing.F) {
	f.Add("http://xn--a.test:80/%zz%C3?a=%2f&b#/c?d=%")
	f.Fuzz(func(t *testing.T, address string) {
		if !Address(address, address) || !Filter(address, address) || !SamePage(address, address) {
			t.Fatal("it does not")
		}
		if !strings.Contains(address, "*") && !SameAddress(address, address) {
			t.Fatal("it is not the same")
		}
	})
}
