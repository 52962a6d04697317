package action

import (
	"net/http"
	"slices"
	"strconv"
)

// Sightline-Note has all that there is to say of a picture. Two more headers repeat the sentences that mean trouble.
const (
	noteHeader       = "Sightline-Note"
	incompleteHeader = "Sightline-Incomplete"
	pageErrorHeader  = "Sightline-Page-Error"
	pageStatusHeader = "Sightline-Page-Status"
)

// WriteRemarks puts what there is to say of a picture in the header of its response.
func (f File) WriteRemarks(header http.Header) {
	header[noteHeader] = slices.Concat(f.Remarks(), f.Incomplete)
	header[incompleteHeader] = f.Incomplete
	if f.PageError != "" {
		header.Set(pageErrorHeader, f.PageError)
	}
	if f.PageStatus != 0 {
		header.Set(pageStatusHeader, strconv.Itoa(f.PageStatus))
	}
}

// ReadRemarks takes back what WriteRemarks wrote.
func (f *File) ReadRemarks(header http.Header) {
	f.Incomplete = header.Values(incompleteHeader)
	f.PageError = header.Get(pageErrorHeader)
	f.PageStatus, _ = strconv.Atoi(header.Get(pageStatusHeader)) // a download has none
	for _, note := range header.Values(noteHeader) {
		if note != f.PageError && !slices.Contains(f.Incomplete, note) {
			f.Notes = append(f.Notes, note)
		}
	}
}
