#!/bin/sh
# Runs the browser that is linked beside it as "installed", with V8's interpreter alone.
exec "$(readlink "$(dirname "$0")/installed")" --js-flags=--jitless "$@"
