// Command picks measures the click-to-note job on a running app: it picks a grid of points, whole, and saves a note on each element.
//
//	go run ./bench/picks -url http://localhost:5173 -root ~/app -view '[]' -view '[{"action": "click", "target": "text=New"}]'
//
// It prints one row for each element that was hit, with the line of source that the pick leads with.
// Whether a developer would edit that line is for the reader of the rows to say.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"
	"go.uber.org/zap"

	"sightline/internal/action"
	"sightline/internal/base/config"
)

type options struct {
	url, root, pictures string
	// views are batches of steps. The grid is picked after each.
	views         []jsontext.Value
	columns, rows int
}

func main() {
	var o options
	flag.StringVar(&o.url, "url", "", "address of the running app")
	flag.StringVar(&o.root, "root", "", "folder of the app's source")
	flag.StringVar(&o.pictures, "pictures", "", "folder to save a picture of each view in")
	flag.IntVar(&o.columns, "columns", 10, "points across")
	flag.IntVar(&o.rows, "rows", 6, "points down")
	flag.Func(
		"view",
		"JSON list of steps that lead to a view to measure; repeat it for more views (default: the first page)",
		func(steps string) error {
			o.views = append(o.views, jsontext.Value(steps))
			return nil
		},
	)
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(o options) error {
	if o.url == "" || o.root == "" {
		return errors.New("give -url and -root")
	}
	if len(o.views) == 0 {
		o.views = []jsontext.Value{jsontext.Value("[]")}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	var err error
	o.root, err = filepath.Abs(o.root)
	if err != nil {
		return err
	}
	settings := config.Defaults()
	settings.AllowHosts = "localhost,127.0.0.1"
	settings.DataDir, err = os.MkdirTemp("", "picks")
	if err != nil {
		return err
	}
	defer os.RemoveAll(settings.DataDir)

	service, err := action.NewService(ctx, settings, netip.AddrPort{}, zap.NewNop())
	if err != nil {
		return err
	}
	defer service.Close()
	return measure(ctx, service, o)
}
