package artifact

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"tfwheel/pipeline/fsutil"
)

// maxInfoBytes is much larger than any real build_info, including its patches.
const maxInfoBytes = 32 << 20

// plainInfo is Info without its methods, so that it uses the default JSON encoding.
type plainInfo Info

// MarshalJSON writes LegacyFields as top-level keys.
func (i Info) MarshalJSON() ([]byte, error) {
	current, err := json.Marshal(plainInfo(i))
	if err != nil || len(i.LegacyFields) == 0 {
		return current, err
	}
	legacy, err := json.Marshal(i.LegacyFields)
	return slices.Concat(legacy[:len(legacy)-1], []byte(","), current[1:]), err
}

// UnmarshalJSON collects the top-level strings that are not fields of Info in LegacyFields.
func (i *Info) UnmarshalJSON(data []byte) error {
	var document map[string]any
	if err := errors.Join(json.Unmarshal(data, (*plainInfo)(i)), json.Unmarshal(data, &document)); err != nil {
		return err
	}
	for key, value := range document {
		text, isString := value.(string)
		if !isString || slices.Contains([]string{"tfwheel_version", "cell", "started"}, key) {
			continue
		}
		if i.LegacyFields == nil {
			i.LegacyFields = map[string]string{}
		}
		i.LegacyFields[key] = text
	}
	return nil
}

// JSON returns the content of build_info.json.
func (i Info) JSON() ([]byte, error) {
	data, err := json.MarshalIndent(i, "", "  ")
	return append(data, '\n'), err
}

// YAML returns the content of build_info.yaml, which is the same document as JSON's.
func (i Info) YAML() ([]byte, error) {
	data, err := json.Marshal(i)
	if err != nil {
		return nil, err
	}
	var document any
	if err := yaml.Unmarshal(data, &document); err != nil {
		return nil, err
	}
	return yaml.Marshal(document)
}

// ParseInfo reads build_info.json or build_info.yaml.
func ParseInfo(data []byte) (Info, error) {
	if len(data) > maxInfoBytes {
		return Info{}, fmt.Errorf("build_info exceeds the limit of %d MiB", maxInfoBytes>>20)
	}
	data = fsutil.DecodeText(data)
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		var document any
		err := yaml.Unmarshal(data, &document)
		if err != nil {
			return Info{}, fmt.Errorf("build_info is neither JSON nor YAML: %w", err)
		}
		if data, err = json.Marshal(document); err != nil {
			return Info{}, fmt.Errorf("not a build_info: %w", err)
		}
	}
	var info Info
	if err := json.Unmarshal(data, &info); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return Info{}, fmt.Errorf("build_info, line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		return Info{}, fmt.Errorf("not a build_info: %w", err)
	}
	switch {
	case info.FormatVersion == 0:
		return Info{}, errors.New("build_info has no format_version, so tfwheel did not write it")
	case info.FormatVersion > FormatVersion:
		return Info{}, fmt.Errorf("build_info has format %d and this tfwheel reads up to %d: upgrade tfwheel", info.FormatVersion, FormatVersion)
	}
	return info, nil
}
