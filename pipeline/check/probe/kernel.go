package probe

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Kernel is a computation that the probe runs, with its expected output.
type Kernel struct {
	Name   string `json:"name"`
	Op     string `json:"op"` // a method of Kernels in probe.py
	Inputs []any  `json:"inputs"`

	Description string    `json:"-"`
	Expected    []float64 `json:"-"` // flattened in row-major order
}

// NewMatmul returns a kernel that multiplies a rows x inner matrix by an inner x columns matrix.
func NewMatmul(name string, rows, inner, columns int) Kernel {
	a, b := generateValues(rows*inner, 1), generateValues(inner*columns, 2)
	expected := make([]float64, rows*columns)
	for row := range rows {
		for i := range inner {
			addScaled(expected[row*columns:][:columns], b[i*columns:], a[row*inner+i])
		}
	}
	return Kernel{
		Name: name, Op: "matmul", Description: fmt.Sprintf("%dx%d by %dx%d", rows, inner, inner, columns),
		Inputs: []any{reshapeValues(a, rows, inner), reshapeValues(b, inner, columns)}, Expected: expected,
	}
}

// NewConvolution returns a kernel that applies 3x3 filters to square NHWC images, without padding.
func NewConvolution(name string, batchSize, imageSize, inChannels, outChannels int) Kernel {
	const filterSize = 3
	const tapCount = filterSize * filterSize
	images, filters := generateValues(batchSize*imageSize*imageSize*inChannels, 3), generateValues(tapCount*inChannels*outChannels, 4)
	outSize := imageSize - filterSize + 1
	expected := make([]float64, batchSize*outSize*outSize*outChannels)
	for pixel := range batchSize * outSize * outSize {
		image, y, x := pixel/(outSize*outSize), pixel/outSize%outSize, pixel%outSize
		for tap := range tapCount * inChannels {
			dy, dx, channel := tap/(filterSize*inChannels), tap/inChannels%filterSize, tap%inChannels
			addScaled(expected[pixel*outChannels:][:outChannels], filters[tap*outChannels:], images[((image*imageSize+y+dy)*imageSize+x+dx)*inChannels+channel])
		}
	}
	return Kernel{
		Name: name, Op: "convolution", Expected: expected,
		Description: fmt.Sprintf("%dx%dx%dx%d by 3x3x%dx%d", batchSize, imageSize, imageSize, inChannels, inChannels, outChannels),
		Inputs: []any{
			reshapeValues(images, batchSize, imageSize, imageSize, inChannels),
			reshapeValues(filters, filterSize, filterSize, inChannels, outChannels),
		},
	}
}

func addScaled(sum, values []float64, scale float64) {
	for i := range sum {
		sum[i] += scale * values[i]
	}
}

// generateValues returns small pseudorandom integers, whose sums are exact in float32 in any order.
func generateValues(count int, seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, seed))
	values := make([]float64, count)
	for i := range values {
		values[i] = float64(random.IntN(9) - 4)
	}
	return values
}

// reshapeValues returns values as nested lists with the dimensions in shape.
func reshapeValues(values []float64, shape ...int) any {
	if len(shape) == 1 {
		return values
	}
	var rows []any
	for row := range slices.Chunk(values, len(values)/shape[0]) {
		rows = append(rows, reshapeValues(row, shape[1:]...))
	}
	return rows
}

// tolerance allows for the rounding errors of transform-based convolutions.
const tolerance = 0.01

// VerifyOutput compares the values in the probe's response with k.Expected.
func (k Kernel) VerifyOutput(response string) error {
	values := strings.Fields(response)
	if len(values) != len(k.Expected) {
		return fmt.Errorf("%s returned %d values, expected %d", k.Description, len(values), len(k.Expected))
	}
	for i, expected := range k.Expected {
		actual, err := strconv.ParseFloat(values[i], 64)
		if isClose := math.Abs(actual-expected) < tolerance; err != nil || !isClose { // isClose is false for NaN
			return fmt.Errorf("%s returned %s as value %d, expected %g", k.Description, values[i], i+1, expected)
		}
	}
	return nil
}
