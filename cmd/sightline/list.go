package main

import (
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/base/weburl"
	"sightline/internal/client"
	"sightline/internal/preview"
	"sightline/internal/session"
)

// listFlags are those of a command that can work on many pages.
type listFlags struct {
	source  string
	baseURL string
}

func (l *listFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.source, "list", "",
		"A file with a URL on each line, a CSV, a sitemap, a Storybook's index.json, the URL of either, or - for standard input")
	cmd.Flags().StringVar(&l.baseURL, "base-url", "",
		"Where the listed pages are served (default: a sitemap's own folder or origin)")
}

// readList reads the list that --list names, or that a lone argument is, and returns the arguments that are left.
// The list has no entries if there is none. Pages that were built into a folder are served until the context ends.
func (a *app) readList(
	ctx context.Context,
	flags listFlags,
	args []string,
	input map[string]any,
) (list preview.List, rest []string, err error) {
	lister, err := a.newLister(flags, input)
	if err != nil {
		return list, nil, err
	}

	rest = args
	switch {
	case flags.source != "":
		list, err = lister.Read(ctx, withScheme(flags.source))
	case len(args) == 1:
		list, err = readIfList(ctx, lister, args[0])
		if list.Entries != nil {
			rest = nil
		}
	}
	if err != nil {
		return list, nil, err
	}
	if list.Entries == nil && flags.baseURL != "" {
		return list, nil, fault.New(
			fault.Invalid,
			"--base-url is for a list, such as a sitemap; give a page's whole URL",
		)
	}

	if list.Site != nil {
		context.AfterFunc(ctx, list.Site.Close)
		if a.settings.AllowHosts != "" {
			a.settings.AllowHosts += "," + list.Site.Host
		}
	}
	return list, rest, nil
}

// newLister makes lists obey the settings and the options that their pages obey.
func (a *app) newLister(flags listFlags, input map[string]any) (preview.Lister, error) {
	hosts, err := netpolicy.ParseHosts(a.settings.AllowHosts)
	if err != nil {
		return preview.Lister{}, fault.New(fault.Invalid, "in --allow-hosts, %v", err)
	}
	upstream, err := a.settings.Upstream()
	if err != nil {
		return preview.Lister{}, err
	}
	header, err := headerOf(input)
	if err != nil {
		return preview.Lister{}, err
	}
	lister := preview.Lister{
		Policy: netpolicy.Policy{Hosts: hosts, PublicOnly: !a.settings.AllowPrivate, Upstream: upstream},
		Header: header,
	}
	if flags.baseURL == "" {
		return lister, nil
	}

	address, err := weburl.Resolve(flags.baseURL, "")
	if err == nil {
		lister.BaseURL, err = url.Parse(address)
	}
	if err != nil {
		return preview.Lister{}, fault.New(fault.Invalid, "in --base-url, %v", err)
	}
	return lister, nil
}

// headerOf gives what the options would add to a page's requests.
func headerOf(input map[string]any) (http.Header, error) {
	encoded, err := json.Marshal(
		map[string]any{"headers": input["headers"], "http_credentials": input["http_credentials"]},
	)
	if err != nil {
		return nil, err
	}
	var options session.Options
	if err := json.Unmarshal(encoded, &options); err != nil {
		return nil, fault.New(fault.Invalid, "in --headers or --http-credentials, %v", err)
	}

	header := http.Header{}
	if login := options.HTTPCredentials; login != nil {
		pair := login.Username + ":" + login.Password
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(pair)))
	}
	for name, value := range options.Headers {
		header.Set(name, value)
	}
	return header, nil
}

// withScheme lets a list's address be typed as a page's can, as in localhost:4321/sitemap.xml.
func withScheme(source string) string {
	host, _, _ := strings.Cut(source, "/")
	_, err := os.Stat(host)
	if isFolder := err == nil; isFolder || host == source || !strings.ContainsAny(host, ".:") {
		return source
	}
	if address, err := weburl.Resolve(source, ""); err == nil {
		return address
	}
	return source
}

// readIfList reads a sitemap, a Storybook's index, or a text file of nothing but whole addresses.
// Nobody means those as a page. For anything else the list is empty.
func readIfList(ctx context.Context, lister preview.Lister, argument string) (preview.List, error) {
	if preview.IsSitemap(argument) || preview.IsStoryIndex(argument) {
		list, err := lister.Read(ctx, withScheme(argument))
		if errors.Is(err, preview.ErrNoStoryIndex) {
			return preview.List{}, nil
		}
		return list, err
	}

	ending := strings.ToLower(filepath.Ext(argument))
	isTable := ending == ".csv" || ending == ".tsv"
	mayBeList := isTable || ending == ".txt" || ending == ".xml"
	if !mayBeList || strings.Contains(argument, "://") {
		return preview.List{}, nil
	}

	list, err := lister.Read(ctx, argument)
	// No browser shows a table, so its error is of more use. So is that of a sitemap under another name.
	if err != nil && (isTable || errors.Is(err, preview.ErrNotInFolder)) {
		return preview.List{}, err
	}
	isWhole := func(entry preview.Entry) bool { return strings.HasPrefix(strings.ToLower(entry.Address), "http") }
	for _, entry := range list.Entries {
		if !isWhole(entry) {
			return preview.List{}, nil
		}
	}
	return list, nil
}

// listRun is one action on each page of a list, each in a session of its own.
type listRun struct {
	preview.List
	// shared is the input that the flags give for every page.
	shared map[string]any
	// dir, when set, is the folder for the pages' files.
	dir  string
	jobs int
}

// listedPage is one page of a listRun.
type listedPage struct {
	index   int
	address string
	// stem is the path of the page's file, without its ending.
	stem   string
	input  map[string]any
	caller action.Caller
}

// pageWork does a command's job for one page, and returns what to print of it.
type pageWork func(context.Context, listedPage) (string, error)

// runList works on the pages at once, with a line for each as it ends. It returns each page's error, or nil.
func (a *app) runList(ctx context.Context, run listRun, work pageWork) ([]*fault.Error, error) {
	if run.dir != "" {
		if err := os.MkdirAll(run.dir, 0o755); err != nil {
			return nil, fault.New(fault.Invalid, "%v", err)
		}
	}
	caller, done, err := a.callerFor(ctx, true)
	if err != nil {
		return nil, err
	}
	defer done()

	bar := newProgress(len(run.Entries), a.json)
	defer bar.end()
	failures := make([]*fault.Error, len(run.Entries))
	var pool errgroup.Group
	pool.SetLimit(run.jobs)
	for i, stem := range preview.FileStems(run.Entries) {
		page := listedPage{
			index:   i,
			address: run.Entries[i].Address,
			stem:    filepath.Join(run.dir, stem),
			caller:  caller,
		}
		pool.Go(func() error {
			text, err := run.workOn(ctx, page, work)
			if err != nil {
				failures[i] = fault.From(err)
				text = "FAILED " + scrub.Flatten(scrub.Address(page.address)) + ": " + failures[i].Text()
			}
			bar.step(text)
			return nil
		})
	}
	return failures, pool.Wait()
}

func (run listRun) workOn(ctx context.Context, page listedPage, work pageWork) (string, error) {
	page.input = map[string]any{"url": page.address}
	if err := userfile.Localize(page.input); err != nil {
		return "", err
	}
	maps.Copy(page.input, run.shared)

	// These go to whatever origin a session opens.
	if !run.MayGetSecrets(page.address) {
		for _, option := range []string{"headers", "http_credentials", "cookies"} {
			delete(page.input, option)
		}
	}
	return work(ctx, page)
}

func (p listedPage) call(ctx context.Context, name string) (action.Reply, error) {
	encoded, err := json.Marshal(p.input)
	if err != nil {
		return action.Reply{}, err
	}
	return client.CallWithRetry(ctx, p.caller, action.Call{Action: name, Input: encoded})
}

// listedExit takes one bad address in a list for a failure of the run, not a misuse of the command.
func listedExit(err *fault.Error) int {
	const failure, misuse = 1, 2
	if code := err.Code.Exit(); code != misuse {
		return code
	}
	return failure
}
