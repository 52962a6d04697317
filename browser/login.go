package browser

import (
	"context"

	"github.com/chromedp/cdproto/network"

	"sightline/internal/chromium/devtools"
)

// Login reads what it takes to open the tab's page in another context: its cookies, and what its origin has stored.
// Unlike Context.Storage it opens no tab, and it works in a person's own browser, where it reads only the cookies
// that the page and its frames are sent. What it gives must not be shown or stored.
func (t *Tab) Login(ctx context.Context) (StorageState, error) {
	cookies, err := t.cookies(ctx)
	if err != nil {
		return StorageState{}, err
	}
	login := StorageState{Cookies: cookies}
	address := t.Location().URL
	if !isWeb(address) {
		return login, nil
	}

	stored := OriginStorage{Origin: originOf(address)}
	stored.SessionStorage, err = t.readSessionStorage(ctx)
	if err != nil {
		return StorageState{}, err
	}
	top, err := t.Document(ctx)
	if err != nil {
		return StorageState{}, err
	}
	if err := stored.readShared(WithReplyLimit(ctx, maxStorageBytes), top); err != nil {
		return StorageState{}, err
	}
	if !stored.isEmpty() {
		login.Origins = []OriginStorage{stored}
	}
	return login, nil
}

func (t *Tab) cookies(ctx context.Context) ([]Cookie, error) {
	if t.context.owner.permit("export the cookies") == nil {
		return t.context.Cookies(ctx)
	}

	jar, err := devtools.Call(ctx, t.session, network.GetCookies, network.GetCookiesParams{})
	if err != nil {
		return nil, err
	}
	var cookies []Cookie
	for _, stored := range jar.Cookies {
		cookies = append(cookies, cookieOf(stored))
	}
	return cookies, nil
}
