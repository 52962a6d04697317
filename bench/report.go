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
		if r.results[row.name] == nil {
			continue
		}
		if r.builds {
			row.against, row.target = "", 0
		}
		own, best := r.median(row.name, r.tools[0], row.unit), math.Inf(1)
		cells := []string{row.label + ", " + row.unit.name, fmt.Sprintf(row.unit.format, own)}
		for _, peer := range r.tools[1:] {
			figure := r.median(cmp.Or(row.against, row.name), peer, row.unit)
			cells, best = append(cells, fmt.Sprintf(row.unit.format, figure)), min(best, figure)
		}
		if len(r.tools) > 1 {
			cells = append(cells, r.judge(own/best, row.target)...)
		}
		lines = append(lines, cells)
	}
	r.table(head, lines)
}

func (r *report) writeGrowth() {
	var lines [][]string
	for _, row := range []row{{label: "Open", name: "open"}, {label: "Whole snapshot", name: "whole"}, {label: "Click and see the result", name: "click"}} {
		if r.results[row.name+" 1000"] != nil {
			small, large := r.median(
				row.name+" 1000",
				r.tools[0],
				inTime,
			), r.median(
				row.name+" 10000",
				r.tools[0],
				inTime,
			)
			lines = append(
				lines,
				append(
					[]string{row.label, fmt.Sprintf("%.1f", small), fmt.Sprintf("%.1f", large)},
					r.judge(large/small, maxGrowth)...),
			)
		}
	}
	r.table([]string{"Sightline on a table, ms", "1,000 rows", "10,000 rows", "Ratio", "Target", ""}, lines)
}

func (r *report) writeChange() {
	if r.results["change 100"] != nil {
		small, large := r.median("change 100", r.tools[0], inTime), r.median("change 10000", r.tools[0], inTime)
		line := append(
			[]string{"A click that changes one line", fmt.Sprintf("%.1f", small), fmt.Sprintf("%.1f", large)},
			r.judge(large/small, maxChange)...)
		r.table(
			[]string{"Sightline on a table, ms", "100 rows", "10,000 rows", "Ratio", "Target", ""},
			[][]string{line},
		)
	}
}

func (r *report) writeMemory() {
	var lines [][]string
	for _, row := range []row{{label: "Chromium", name: "memory"}, {label: "The headless shell", name: "shell memory"}} {
		if r.results[row.name+" 1"] != nil {
			one, all := r.median(
				row.name+" 1",
				r.tools[0],
				inMegabytes,
			), r.median(
				fmt.Sprint(row.name, " ", maxSessions),
				r.tools[0],
				inMegabytes,
			)
			lines = append(
				lines,
				[]string{
					row.label,
					fmt.Sprintf("%.0f", one),
					fmt.Sprintf("%.0f", all),
					fmt.Sprintf("%.0f", (all-one)/(maxSessions-1)),
				},
			)
		}
	}
	r.table(
		[]string{
			"Sightline with its browser, MB",
			"1 session",
			fmt.Sprint(maxSessions, " sessions"),
			"Each further session",
		},
		lines,
	)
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
