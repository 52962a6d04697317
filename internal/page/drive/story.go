package drive

import (
	"context"
	"regexp"
	"time"

	"sightline/internal/base/poll"
	"sightline/internal/inpage"
)

const maxStoryTime = 10 * time.Second

var storyAddress = regexp.MustCompile(`/iframe(?:\.html)?\?(?:.*&)?id=[^&]+--`)

// awaitStory waits for a Storybook to draw its story and play it. Its page is blank and seems idle for a while before that.
func (b *batch) awaitStory(ctx context.Context) {
	if !storyAddress.MatchString(b.Tab().Location().URL) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, maxStoryTime)
	defer cancel()
	for ; ctx.Err() == nil; _ = poll.Sleep(ctx, 25*time.Millisecond) {
		top, err := b.Tab().Document(ctx)
		if err != nil {
			return
		}
		// A dev server may load the page again meanwhile, so an error is no reason to stop.
		if shown, _ := top.Evaluate(ctx, inpage.Private("story")+".isShown()", nil); string(shown) == "true" {
			return
		}
	}
}
