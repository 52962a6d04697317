package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// unit reads one figure from a cost.
type unit struct {
	name, format string
	of           func(cost) float64
}

var (
	inTime      = unit{"ms", "%.1f", func(c cost) float64 { return c.time.Seconds() * 1e3 }}
	inCalls     = unit{"calls", "%.0f", func(c cost) float64 { return float64(c.calls) }}
	inBytes     = unit{"kB", "%.2f", func(c cost) float64 { return float64(c.bytes) / 1e3 }}
	inMegabytes = unit{"MB", "%.0f", func(c cost) float64 { return float64(c.bytes) / 1e6 }}
)

// row compares Sightline's figure under one name with the best peer's, under the same name unless against is set.
type row struct {
	label, name, against string
	unit                 unit
	// target is the largest share that will do. A row without one is for information.
	target float64
}

var rows = []row{
	{label: "Start to first snapshot", name: "start", unit: inTime, target: 0.5},
	{label: "The same, all on the headless shell", name: "shell start", unit: inTime, target: 0.9},
	{label: "Snapshot of a small page", name: "snapshot", unit: inTime, target: 0.3},
	{label: "Click and see the result", name: "click", unit: inTime, target: 0.35},
	{label: "JPEG after a change", name: "jpeg", unit: inTime, target: 0.8},
	{label: "Form", name: "form", unit: inTime, target: 0.5},
	{label: "Form", name: "form", unit: inCalls, target: 0.5},
	{label: "Form", name: "form", unit: inBytes, target: 0.3},
	{label: "Long page, whole", name: "long", unit: inTime, target: 0.25},
	{label: "Long page, whole", name: "long", unit: inBytes, target: 0.6},
	{label: "Long page, default snapshot", name: "long default", against: "long", unit: inTime, target: 0.06},
	{label: "Long page, default snapshot", name: "long default", against: "long", unit: inBytes, target: 0.05},
	{label: "1,000-row table, whole", name: "table", unit: inBytes, target: 0.65},
}

// maxGrowth is how many times as much a page of ten times the size may cost.
const maxGrowth = 12

// maxChange is how many times as long a click that changes one line may take on 10,000 rows as on 100.
const maxChange = 5

// report writes results as Markdown tables, and counts the targets that were missed.
type report struct {
	results
	tools []*tool
	// builds is true when the other tools are builds of Sightline, which set no target.
	builds bool
	out    io.Writer
	missed int
}

func (r *report) write() {
	r.writeRace()
	r.writeGrowth()
	r.writeChange()
	r.writeMemory()
}

func (r *report) median(name string, t *tool, u unit) float64 {
	var figures []float64
	for _, c := range r.results[name][t.name] {
		figures = append(figures, u.of(c))
	}
	slices.Sort(figures)
	return (figures[(len(figures)-1)/2] + figures[len(figures)/2]) / 2
}

// judge gives the cells of a ratio, its target and the verdict.
func (r *report) judge(ratio, target float64) []string {
	cells := []string{fmt.Sprintf("%#.3g", ratio), fmt.Sprint(target), "met"}
	if target == 0 {
		cells[1], cells[2] = "", ""
	} else if ratio > target {
		cells[2] = "**missed**"
		r.missed++
	}
	return cells
}

func (r *report) writeRace() {
	head := []string{"Median"}
	for _, t := range r.tools {
		head = append(head, t.name)
	}
	if len(r.tools) > 1 {
		head = append(head, "Share of the best", "Target", "")
	}

	var lines [][]string
	for _, row := range rows {
		if r.results[row.name] != nil {
			lines = append(lines, r.cellsOf(row))
		}
	}
	r.table(head, lines)
}

func (r *report) cellsOf(row row) []string {
	if r.builds {
		row.against = ""
		row.target = 0
	}
	own := r.median(row.name, r.tools[0], row.unit)
	cells := []string{row.label + ", " + row.unit.name, fmt.Sprintf(row.unit.format, own)}
	if len(r.tools) == 1 {
		return cells
	}

	best := math.Inf(1)
	for _, peer := range r.tools[1:] {
		figure := r.median(cmp.Or(row.against, row.name), peer, row.unit)
		cells = append(cells, fmt.Sprintf(row.unit.format, figure))
		best = min(best, figure)
	}
	return append(cells, r.judge(own/best, row.target)...)
}

// growthCells compares Sightline's times under two names.
func (r *report) growthCells(label, smallName, largeName string, target float64) []string {
	small := r.median(smallName, r.tools[0], inTime)
	large := r.median(largeName, r.tools[0], inTime)
	cells := []string{label, fmt.Sprintf("%.1f", small), fmt.Sprintf("%.1f", large)}
	return append(cells, r.judge(large/small, target)...)
}

func (r *report) writeGrowth() {
	if r.results["open 1000"] == nil {
		return
	}
	r.table([]string{"Sightline on a table, ms", "1,000 rows", "10,000 rows", "Ratio", "Target", ""}, [][]string{
		r.growthCells("Open", "open 1000", "open 10000", maxGrowth),
		r.growthCells("Whole snapshot", "whole 1000", "whole 10000", maxGrowth),
		r.growthCells("Click and see the result", "click 1000", "click 10000", maxGrowth),
	})
}

func (r *report) writeChange() {
	if r.results["change 100"] == nil {
		return
	}
	r.table([]string{"Sightline on a table, ms", "100 rows", "10,000 rows", "Ratio", "Target", ""}, [][]string{
		r.growthCells("A click that changes one line", "change 100", "change 10000", maxChange),
	})
}

func (r *report) writeMemory() {
	if r.results["memory 1"] == nil {
		return
	}
	head := []string{
		"Sightline with its browser, MB", "1 session", fmt.Sprint(maxSessions, " sessions"), "Each further session",
	}
	r.table(head, [][]string{r.memoryCells("Chromium", "memory"), r.memoryCells("The headless shell", "shell memory")})
}

func (r *report) memoryCells(label, name string) []string {
	one := r.median(name+" 1", r.tools[0], inMegabytes)
	all := r.median(fmt.Sprint(name, " ", maxSessions), r.tools[0], inMegabytes)
	further := (all - one) / (maxSessions - 1)
	return []string{label, fmt.Sprintf("%.0f", one), fmt.Sprintf("%.0f", all), fmt.Sprintf("%.0f", further)}
}

func (r *report) table(head []string, lines [][]string) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(r.out, "| %s |\n|---|%s\n", strings.Join(head, " | "), strings.Repeat("--:|", len(head)-1))
	for _, cells := range lines {
		fmt.Fprintf(r.out, "| %s |\n", strings.Join(cells, " | "))
	}
	fmt.Fprintln(r.out)
}
