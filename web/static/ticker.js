// A worker that ticks each second. A browser slows the timers of a tab in the background, but not a worker's.
setInterval(() => postMessage("tick"), 1000);
