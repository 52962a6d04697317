// Command apps does a real job by refs in running apps, and confirms each result through the app's own API.
// Give it apps that are there to be changed: it replaces Node-RED's flows, and writes files and tiddlers.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"time"

	"sightline/api"
)

type job struct {
	name    string
	address *string
	do      func(*visit)
}

func main() {
	jobs := []job{
		{"Node-RED", flag.String("node-red", "", "address of a Node-RED with no login"), deployFunction},
		{"JupyterLab", flag.String("jupyter", "", "address of a JupyterLab, with ?token=…"), runCode},
		{"TiddlyWiki", flag.String("tiddlywiki", "", "address of a TiddlyWiki server"), writeTiddler},
	}
	flag.Parse()
	if err := run(context.Background(), jobs); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, jobs []job) (failure error) {
	server, err := api.Start(ctx, api.Options{})
	if err != nil {
		return err
	}
	defer server.Close()

	for _, j := range jobs {
		if *j.address == "" {
			continue
		}

		v := &visit{ctx: ctx, server: server, session: j.name, address: *j.address}
		began := time.Now()
		j.do(v)
		if v.err != nil {
			fmt.Printf("%s: %v\n", j.name, v.err)
			failure = fmt.Errorf("the job in %s failed", j.name)
			continue
		}
		fmt.Printf(
			"%s: confirmed, in %d calls, %d bytes and %.1f s\n",
			j.name,
			v.calls,
			v.bytes,
			time.Since(began).Seconds(),
		)
	}
	return failure
}
