package spec

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
)

// HashVariant returns a Build.Variant. It starts with a letter, because pip removes the leading zeros of a number.
func HashVariant(differences []string) string { return "h" + HashStrings(differences)[:7] }

// HashStrings returns the hexadecimal SHA-256 of parts, each prefixed with its length.
func HashStrings(parts []string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// DefaultLabel joins the distro that compiles, the CPU target, the CUDA version and the variant.
func (b Build) DefaultLabel() string {
	description := b.Distro.Name + "." + ShortCPUName(b.CPU.Name)
	if b.CUDA != nil {
		description += ".cuda" + b.CUDA.Version
	}
	if b.Variant != "" {
		description += "." + b.Variant
	}
	return description
}

// ShortCPUName returns the name of a CPU target in a label: "v3" for "x86-64-v3".
func ShortCPUName(name string) string { return strings.TrimPrefix(name, "x86-64-") }

// NormalizeLabel normalizes a local version as PEP 440 does, so "ubuntu22.04" becomes "ubuntu22.4".
func NormalizeLabel(text string) string {
	segments := strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
	for i, segment := range segments {
		if strings.Trim(segment, "0123456789") == "" {
			segments[i] = cmp.Or(strings.TrimLeft(segment, "0"), "0")
		}
	}
	return strings.Join(segments, ".")
}

// WithSource returns a copy of a stored Build for another state of its checkout. A different
// source.Digest makes a different variant.
func (b Build) WithSource(source Source) Build {
	if source.Digest != b.Source.Digest {
		b = b.WithVariant(source.Digest)
	}
	b.Source.Digest, b.Source.Commit = source.Digest, source.Commit
	return b
}

// WithVariant returns a copy whose variant is derived from the current one and difference.
// A label that the user chose is preserved.
func (b Build) WithVariant(difference string) Build {
	isDefaultLabel := b.Wheel.Label == NormalizeLabel(b.DefaultLabel())
	b.Variant = HashVariant([]string{b.Variant, difference})
	if isDefaultLabel {
		b.Wheel.Label = NormalizeLabel(b.DefaultLabel())
	}
	return b
}
