package markup

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

const placeAttribute = "data-sightline-place"

// ParseHTML finds the tags of an HTML file in the tree that a browser builds of it,
// with implied and unclosed tags resolved. An implied tag has a Start of -1.
func ParseHTML(text string) []*Tag {
	document, err := html.Parse(strings.NewReader(withPlaces(text)))
	if err != nil {
		return nil
	}

	var tags []*Tag
	made := map[*html.Node]*Tag{}
	for node := range document.Descendants() {
		parent := made[node.Parent]
		switch {
		case node.Type == html.ElementNode:
			made[node] = elementTag(node, parent)
			tags = append(tags, made[node])
		case node.Type == html.TextNode && parent != nil && strings.TrimSpace(node.Data) != "":
			parent.Texts = append(parent.Texts, squash(node.Data))
		}
	}
	return tags
}

// withPlaces gives each start tag its offsets as an attribute, since the parser keeps no positions.
func withPlaces(text string) string {
	var marked strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(text))
	start := 0
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := string(tokens.Raw())
		end := start + len(raw)

		isStartTag := kind == html.StartTagToken || kind == html.SelfClosingTagToken
		if afterName := strings.IndexAny(raw, " \t\r\n\f/>"); isStartTag && afterName > 0 {
			raw = fmt.Sprintf(`%s %s="%d %d" %s`, raw[:afterName], placeAttribute, start, end, raw[afterName:])
		}
		marked.WriteString(raw)
		start = end
	}
	return marked.String()
}

func elementTag(node *html.Node, parent *Tag) *Tag {
	tag := &Tag{Name: node.Data, Start: -1, Attributes: map[string]string{}}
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
		parent.adopt(tag)
	}
	return tag
}
