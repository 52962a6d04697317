// Package device lists the phones, tablets and desktops that a tab can emulate, and what each tells a page.
package device

import (
	_ "embed" // for the device list
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/emulation"
	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/base/geometry"
	"sightline/internal/base/scrub"
)

// Device is a screen, its means of input, and a user agent.
type Device struct {
	// UserAgent may hold {version}, which stands for the browser's own.
	UserAgent string        `json:"user_agent"`
	Viewport  geometry.Size `json:"viewport"`
	Scale     float64       `json:"scale"`
	Mobile    bool          `json:"mobile"`
	Touch     bool          `json:"touch"`
}

// The names and figures are Playwright's (Apache-2.0). `make devices` writes the file.
//
//go:embed devices.json
var listFile []byte

var list = sync.OnceValues(func() (map[string]Device, error) {
	var byName map[string]Device
	err := json.Unmarshal(listFile, &byName)
	return byName, err
})

// Lookup finds a device by the name that Playwright gives it, such as "iPhone 15", in any letter case.
func Lookup(name string) (Device, error) {
	devices, err := list()
	if err != nil {
		return Device{}, err
	}
	wanted := normalName(name)
	family, _, _ := strings.Cut(wanted, " ")

	var similar []string
	for _, known := range slices.Sorted(maps.Keys(devices)) {
		if normalName(known) == wanted {
			return devices[known], nil
		}
		if strings.HasPrefix(normalName(known), family) && !strings.HasSuffix(known, "landscape") {
			similar = append(similar, known)
		}
	}
	if len(similar) == 0 {
		similar = []string{"iPhone 15", "Pixel 7", "iPad Mini", "Desktop Chrome HiDPI"}
	}
	suggestions := scrub.Clip(strings.Join(similar, ", "), 400)
	return Device{}, fault.New(fault.Invalid, "there is no device %s; try %s", scrub.Quote(name), suggestions)
}

func normalName(name string) string { return strings.Join(strings.Fields(strings.ToLower(name)), " ") }

// Metrics gives a tab the device's screen.
func Metrics(device Device) emulation.SetDeviceMetricsOverrideParams {
	width := int64(device.Viewport.Width)
	height := int64(device.Viewport.Height)

	orientation := &emulation.ScreenOrientation{Type: "landscapePrimary"}
	if device.Mobile && width > height {
		orientation.Angle = 90
	} else if device.Mobile {
		orientation.Type = "portraitPrimary"
	}
	return emulation.SetDeviceMetricsOverrideParams{
		Width:             width,
		Height:            height,
		ScreenWidth:       width,
		ScreenHeight:      height,
		DeviceScaleFactor: max(device.Scale, 1),
		Mobile:            device.Mobile,
		ScreenOrientation: orientation,
	}
}
