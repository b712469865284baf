package check

import (
	"context"
	"debug/elf"
	encoding "encoding/binary"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tfwheel/matrix/version"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/check/probe"
	"tfwheel/pipeline/process"
)

const (
	gpuCheckName     = "gpu"
	gpuCodeCheckName = "gpu code"
)

// HasGPU reports whether this environment has an NVIDIA GPU and its driver.
func HasGPU() bool {
	devices, _ := filepath.Glob("/dev/nvidia[0-9]*")
	return len(devices) > 0
}

// ListGPUs returns the compute capabilities of this machine's GPUs, or nil if the driver is too old to report them.
func ListGPUs(ctx context.Context) []string {
	output, err := process.Command{Args: []string{"nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"}}.Output(ctx)
	if err != nil {
		return nil
	}
	return slices.Compact(slices.Sorted(strings.FieldsSeq(output)))
}

// The layout of a fat binary, as nvcc and clang write it: a header, then an entry for each image.
const (
	fatbinMagic     = 0xBA55ED50
	machineCodeKind = 2 // the kind of an entry that is not PTX
)

type fatbinHeader struct {
	Magic               uint32
	Version, HeaderSize uint16
	Size                uint64
}

type fatbinEntry struct {
	Kind, Version uint16
	HeaderSize    uint32
	Size          uint64
	_             [12]byte
	Arch          uint32 // 70 for sm_70
}

// readComputeCapabilities returns the set of compute capabilities that an ELF file contains machine code for.
func readComputeCapabilities(file *elf.File) map[string]bool {
	section := file.Section(".nv_fatbin")
	if section == nil || section.ReaderAt == nil {
		return nil
	}
	readStruct := func(offset uint64, value any) bool {
		return offset < section.Size && encoding.Read(io.NewSectionReader(section, int64(offset), 64), encoding.LittleEndian, value) == nil
	}
	capabilities := map[string]bool{}
	var header fatbinHeader
	for offset := uint64(0); readStruct(offset, &header); {
		if header.Magic != fatbinMagic || header.HeaderSize == 0 || header.Size > section.Size {
			offset = offset&^7 + 8 // the linker's padding
			continue
		}
		offset += uint64(header.HeaderSize)
		end := offset + header.Size
		for entry := (fatbinEntry{}); offset < end && readStruct(offset, &entry) && entry.HeaderSize > 0 && entry.Size <= header.Size; {
			if entry.Kind == machineCodeKind {
				capabilities[fmt.Sprintf("%d.%d", entry.Arch/10, entry.Arch%10)] = true
			}
			offset += uint64(entry.HeaderSize) + entry.Size
		}
		offset = end
	}
	return capabilities
}

// checkGPUCode returns no check if target does not require CUDA and the wheel contains no GPU code.
func checkGPUCode(binaries []*binary, target Target) []artifact.Check {
	capabilities := map[string]bool{}
	for _, b := range binaries {
		maps.Copy(capabilities, b.computeCapabilities)
	}
	capabilityList := strings.Join(slices.SortedFunc(maps.Keys(capabilities), version.Compare), ", ")
	missing := slices.DeleteFunc(slices.Clone(target.CUDAArch), func(arch string) bool { return capabilities[arch] })
	switch requiresCUDA := target.CUDA || len(target.CUDAArch) > 0; {
	case len(capabilities) == 0 && !requiresCUDA:
		return nil
	case len(capabilities) == 0:
		return []artifact.Check{newFailed(gpuCodeCheckName, "the target requires CUDA, but the wheel contains no GPU machine code")}
	case len(missing) > 0:
		return []artifact.Check{newFailed(gpuCodeCheckName, "the wheel contains no machine code for compute capability %s, only for %s", strings.Join(missing, ", "), capabilityList)}
	}
	return []artifact.Check{newPassed(gpuCodeCheckName, "contains machine code for compute capability %s", capabilityList)}
}

// checkGPU runs kernels on the GPU, with the fallback to the CPU disabled.
func checkGPU(ctx context.Context, installation *probe.Installation, options RuntimeOptions, kernels []probe.Kernel) artifact.Check {
	if !options.GPU {
		return newNotChecked(gpuCheckName, "this machine has no NVIDIA GPU, so the kernels ran on the CPU only; run `tfwheel check-wheel --runner host` on a machine that has one")
	}
	run := executor{installation: installation, log: options.Log, location: "on the GPU", device: probe.Device{GPU: true}}.runKernels(ctx, kernels)
	switch device, reported := run.result.Responses[probe.KeyGPU]; {
	case reported && device == "":
		return newNotChecked(gpuCheckName, "TensorFlow cannot use this machine's GPU: check CUDA_VISIBLE_DEVICES, the driver version, and that NVIDIA's libraries are on LD_LIBRARY_PATH")
	case strings.Contains(run.result.Stderr, "no kernel image is available"):
		return newNotChecked(gpuCheckName, "the wheel was not built for this GPU's compute capability")
	default:
		return run.mergeChecks(newPassed(gpuCheckName, "the same kernels on %s", device))
	}
}
