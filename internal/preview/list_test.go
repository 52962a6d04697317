package preview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAListAsPeopleWriteIt(t *testing.T) {
	const named = "[{http://a.test/order Order form} {http://a.test/ Home}]"
	for text, want := range map[string]string{
		"URL\n\n\"http://a.test/x,y\",\n# gone\n  b.test/#top  # the second\nc.test/?next=https://d.test,https://e.test\n": "[{http://a.test/x,y } {b.test/#top } {c.test/?next=https://d.test,https://e.test }]",

		"http://a.test/order;Order form\nhttp://a.test/;Home":                                        named,
		"Order form,http://a.test/order\r\nHome,http://a.test/\r\n":                                  named,
		"Our pages;;\n;;\nOwner;NAME;Url\nme;Order form;http://a.test/order\n\n;Home;http://a.test/": named,
		"url\tname\nhttp://a.test/order\t\"Order form\"\nhttp://a.test/\tHome":                       named,
		"```csv\nurl,name\nhttp://a.test/order,Order form\nhttp://a.test/,Home\n```\n":               named,
		"http://a.test/x;v=1\nhttp://a.test/1,2":                                                     "[{http://a.test/x;v=1 } {http://a.test/1,2 }]",
	} {
		if got, err := ParseList("a.csv", text); fmt.Sprint(got) != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"a.test\nhttps://b.test,https://c.test": "a.txt:2", "http://a.test/x,home\nhttp://a.test/y,cart": "a.txt:1", "\n# none": "no address", "url,name\n": "no address"} {
		if _, err := ParseList("a.txt", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestFileNamesAreDistinctAndStayInTheFolder(t *testing.T) {
	entry := rapid.Custom(func(t *rapid.T) Entry {
		return Entry{
			rapid.StringMatching(`(http://)?(me:SECRET@)?[aA2é./\\-]{0,5}(\?SECRET)?`).Draw(t, "address"),
			rapid.StringMatching(`[aA./ ]{0,3}`).Draw(t, "name"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		stems := FileStems(rapid.SliceOf(entry).Draw(t, "entries"))
		for i, stem := range stems {
			if stem == "" || stem[0] == '.' || strings.ContainsAny(stem, `/\`) || strings.Contains(stem, "secret") ||
				slices.Index(stems, strings.ToLower(stem)) != i {
				t.Fatalf("%q of %q", stem, stems)
			}
		}
	})
}

func TestFileNamesKeepTheirAccentsAndVowelSigns(t *testing.T) {
	if got := FileStems(
		[]Entry{{Name: "Cafe\u0301"}, {Name: "Café"}, {Name: "हिंदी"}},
	); !slices.Equal(
		got,
		[]string{"café", "café-2", "हिंदी"},
	) {
		t.Fatal(got)
	}
}

func FuzzParseList(f *testing.F) {
	f.Add("url\n\"a.test\",\n# b")
	f.Add("name;url\nHome;http://a.test")
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := ParseList("a.txt", text)
		if err == nil &&
			(len(entries) == 0 || slices.ContainsFunc(entries, func(e Entry) bool { return e.Address == "" })) {
			t.Fatal(entries)
		}
	})
}
