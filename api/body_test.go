package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"testing"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"
)

// chunked is a request that declares no length.
func chunked(size int) echo.Context {
	request := httptest.NewRequest(http.MethodPost, "/", io.MultiReader(bytes.NewReader(make([]byte, size))))
	return echo.New().NewContext(request, httptest.NewRecorder())
}

func TestAChunkedUploadTakesItsRoom(t *testing.T) {
	s := &server{streams: t.Context(), uploads: semaphore.NewWeighted(maxUploadBytes)}
	isFree := func() bool {
		if !s.uploads.TryAcquire(1) {
			return false
		}
		s.uploads.Release(1)
		return true
	}

	if small, err := s.receive(
		chunked(maxBodyBytes),
		true,
	); err != nil || len(small.data) != maxBodyBytes ||
		!isFree() {
		t.Fatalf("a small body gave %v, or took room", err)
	}
	if _, err := s.receive(chunked(maxBodyBytes+1), false); !errors.Is(err, errBodyTooLarge) {
		t.Fatalf("a large body that is no upload gave %v", err)
	}

	large, err := s.receive(chunked(2*maxBodyBytes), true)
	if err != nil || len(large.data) != 2*maxBodyBytes || isFree() {
		t.Fatalf("a large body gave %v, or took no room", err)
	}
	large.release()
	if _, err := s.receive(chunked(maxUploadBytes+1), true); !errors.Is(err, errBodyTooLarge) || !isFree() {
		t.Fatalf("a body over the limit gave %v, or kept its room", err)
	}
}

func TestAnEmbeddedServerLeavesItsHostsCollectorAlone(t *testing.T) {
	const hosts = 77
	defer debug.SetGCPercent(debug.SetGCPercent(hosts))
	embedded, err := Start(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer embedded.Close()

	// More than the sockets buffer, so the server is reading when the write returns.
	sent, writer := io.Pipe()
	request, _ := http.NewRequest(http.MethodPost, embedded.URL+"/v1/sessions", sent)
	request.Header.Set("Authorization", "Bearer "+embedded.Token)
	request.ContentLength = maxUploadBytes
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
		}
	}()
	if _, err := writer.Write(make([]byte, maxUploadBytes/2)); err != nil {
		t.Fatal(err)
	}

	if during := debug.SetGCPercent(hosts); during != hosts {
		t.Errorf("the collector was set to %d%%", during)
	}
	writer.CloseWithError(errors.New("enough"))
	<-ended
}
