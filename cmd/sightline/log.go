package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"sightline/internal/client"
)

const (
	maxLogBytes = 8 << 20
	queuedLines = 1024
)

// logger writes JSON lines to standard error. Call flush before the program ends.
func (a *app) logger(background bool) (log *zap.Logger, flush func()) {
	level := zap.InfoLevel
	if a.settings.LogLevel != "" {
		_ = level.Set(a.settings.LogLevel) // the settings have checked it
	} else if stderrIsTerminal() {
		level = zap.WarnLevel
	}
	var out io.Writer = os.Stderr
	if background {
		out = &boundedLog{file: os.Stderr, path: filepath.Join(a.settings.DataDir, client.LogName), most: maxLogBytes}
	}
	encoding := zap.NewProductionEncoderConfig()
	encoding.EncodeTime = zapcore.ISO8601TimeEncoder
	queue := &logQueue{lines: make(chan []byte, queuedLines), flushed: make(chan struct{})}
	log = zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(encoding), zapcore.AddSync(queue), level)).
		With(zap.String("node", a.settings.NodeName))
	go queue.drain(out, log)
	return log, queue.flush
}

// logQueue drops lines that cannot be written, so that a pipe which nobody reads never stops the service.
type logQueue struct {
	lines   chan []byte // nil asks for the end
	flushed chan struct{}
	dropped atomic.Int64
}

func (q *logQueue) Write(line []byte) (int, error) {
	select {
	case q.lines <- bytes.Clone(line):
	default:
		q.dropped.Add(1)
	}
	return len(line), nil
}

func (q *logQueue) drain(out io.Writer, log *zap.Logger) {
	defer close(q.flushed)
	for line := <-q.lines; line != nil; line = <-q.lines {
		_, _ = out.Write(line)
		if len(q.lines) == 0 && q.dropped.Load() > 0 {
			log.Warn("the log was not read in time", zap.Int64("dropped_lines", q.dropped.Swap(0)))
		}
	}
}

func (q *logQueue) flush() {
	timeout := time.After(time.Second)
	select {
	case q.lines <- nil:
	case <-timeout:
		return
	}
	select {
	case <-q.flushed:
	case <-timeout:
	}
}

// boundedLog moves a full log to path.1. It copies and truncates, because the file is also where Go reports a crash.
type boundedLog struct {
	file       io.Writer // path, opened to append
	path       string
	size, most int
}

func (l *boundedLog) Write(line []byte) (int, error) {
	l.size += len(line)
	if l.size > l.most {
		if full, err := os.ReadFile(l.path); err == nil {
			_ = os.WriteFile(l.path+".1", full, 0o600)
		}
		_ = os.Truncate(l.path, 0)
		l.size = len(line)
	}
	return l.file.Write(line)
}
