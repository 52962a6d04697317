package picture

import (
	"bytes"
	"encoding/binary"
)

// IsAnimated reports a GIF, PNG, WebP or AVIF that may have more than one frame. It decodes no pixels.
func IsAnimated(data []byte) bool {
	switch {
	case bytes.HasPrefix(data, []byte("GIF8")):
		// Each frame of a moving GIF begins with a graphic control extension.
		return bytes.Count(data, []byte("\x21\xf9\x04")) > 1
	case bytes.HasPrefix(data, []byte(pngSignature)):
		return hasAnimationChunk(data[len(pngSignature):])
	case hasAt(data, 8, "WEBPVP8X"):
		const flagsAt, animationFlag = 20, 0x02
		return len(data) > flagsAt && data[flagsAt]&animationFlag != 0
	}
	return hasAt(data, 4, "ftypavis")
}

func hasAt(data []byte, offset int, text string) bool {
	return len(data) > offset && bytes.HasPrefix(data[offset:], []byte(text))
}

// hasAnimationChunk looks through a PNG's chunks, up to its pixels. Each has a length, a type, data and a checksum.
func hasAnimationChunk(chunks []byte) bool {
	const typeAt, overhead = 4, 12
	for len(chunks) >= overhead && !hasAt(chunks, typeAt, "IDAT") {
		if hasAt(chunks, typeAt, "acTL") {
			return true
		}
		length := uint64(binary.BigEndian.Uint32(chunks)) + overhead
		chunks = chunks[min(length, uint64(len(chunks))):]
	}
	return false
}
