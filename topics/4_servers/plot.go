package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// plot draws throughput and the slowest 1% against load, side by side, as SVG.
func plot(queueing, shedding []result) []byte {
	var b bytes.Buffer
	b.WriteString(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 290" font-family="sans-serif" font-size="13">
<title>Throughput and the slowest 1%, as load passes capacity</title>
<rect width="760" height="290" fill="white"/>
<text x="70" y="56" fill="#c2410c">── queue</text><text x="150" y="56" fill="#0369a1">╌╌ shed</text>
`)
	panel := func(left float64, title string, value func(result) float64) {
		top := 0.0
		for _, r := range slices.Concat(queueing, shedding) {
			top = max(top, 200*math.Ceil(value(r)/200))
		}
		x := func(rate float64) float64 { return left + 290*rate/float64(slices.Max(rates)) }
		y := func(v float64) float64 { return 240 - 170*v/top }

		fmt.Fprintf(&b, `<text x="%.0f" y="30" font-weight="bold">%s</text>`+"\n", left, title)
		fmt.Fprintf(&b, `<text x="%.0f" y="278" text-anchor="middle">requests offered a second</text>`+"\n", left+145)
		for _, v := range []float64{0, top / 2, top} {
			fmt.Fprintf(&b, `<path d="M%.0f %.0fh290" stroke="#ddd"/>`, left, y(v))
			fmt.Fprintf(&b, `<text x="%.0f" y="%.0f" text-anchor="end">%.0f</text>`+"\n", left-8, y(v)+4, v)
		}
		for _, rate := range rates {
			fmt.Fprintf(&b, `<text x="%.0f" y="258" text-anchor="middle">%d</text>`+"\n", x(float64(rate)), rate)
		}
		line := func(results []result, style string) {
			fmt.Fprintf(&b, `<polyline fill="none" stroke-width="2.5" %s points="`, style)
			for _, r := range results {
				fmt.Fprintf(&b, "%.0f,%.0f ", x(r.offered), y(value(r)))
			}
			b.WriteString("\"/>\n")
		}
		line(queueing, `stroke="#c2410c"`)
		line(shedding, `stroke="#0369a1" stroke-dasharray="6 4"`)
	}
	panel(70, "Requests served a second", func(r result) float64 { return r.served })
	panel(440, "The slowest 1%, in ms", func(r result) float64 { return r.p99.Seconds() * 1000 })
	b.WriteString("</svg>\n")
	return b.Bytes()
}
