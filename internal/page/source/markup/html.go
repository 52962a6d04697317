package markup

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

const placeAttribute = "data-sightline-place"

// ParseHTML finds the tags of an HTML file in the tree that a browser builds of it, with implied and unclosed tags resolved.
// An implied tag has a Start of -1.
func ParseHTML(text string) []*Tag {
	// The parser keeps no positions, so each start tag first gets its own as an attribute.
	var marked strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(text))
	for offset := 0; ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			break
		}
		raw := string(tokens.Raw())
		if cut := strings.IndexAny(
			raw,
			" \t\r\n\f/>",
		); cut > 0 &&
			(kind == html.StartTagToken || kind == html.SelfClosingTagToken) {
			fmt.Fprintf(&marked, `%s %s="%d %d" %s`, raw[:cut], placeAttribute, offset, offset+len(raw), raw[cut:])
		} else {
			marked.WriteString(raw)
		}
		offset += len(raw)
	}
	document, err := html.Parse(strings.NewReader(marked.String()))
	if err != nil {
		return nil
	}
	var tags []*Tag
	made := map[*html.Node]*Tag{}
	for node := range document.Descendants() {
		parent := made[node.Parent]
		switch {
		case node.Type == html.TextNode && parent != nil && strings.TrimSpace(node.Data) != "":
			parent.Texts = append(parent.Texts, strings.Join(strings.Fields(node.Data), " "))
		case node.Type == html.ElementNode:
			tag := elementTag(node, parent)
			made[node], tags = tag, append(tags, tag)
		}
	}
	return tags
}

func elementTag(node *html.Node, parent *Tag) *Tag {
	tag := &Tag{Name: node.Data, Start: -1, Attributes: map[string]string{}, Parent: parent}
	for _, attribute := range node.Attr {
		switch attribute.Key {
		case placeAttribute:
			if tag.Start < 0 { // a later one is the page's own
				_, _ = fmt.Sscan(attribute.Val, &tag.Start, &tag.End)
			}
		case "class":
			tag.Classes = strings.Fields(attribute.Val)
		default:
			tag.Attributes[attribute.Key] = attribute.Val
		}
	}
	if parent != nil {
		parent.Children = append(parent.Children, tag)
	}
	return tag
}
