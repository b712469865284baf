package wheel

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
)

// Record is a parsed RECORD file: the expected hash and size of each path in the wheel.
type Record map[string]Entry

// Entry is a row of RECORD. Both fields are empty for RECORD itself.
type Entry struct {
	Hash string // "sha256=" and the digest
	Size string
}

// NewEntry encodes digest and size in the format of RECORD.
func NewEntry(algorithm string, digest []byte, size uint64) Entry {
	return Entry{Hash: algorithm + "=" + base64.RawURLEncoding.EncodeToString(digest), Size: strconv.FormatUint(size, 10)}
}

func computeEntry(content []byte) Entry {
	digest := sha256.Sum256(content)
	return NewEntry("sha256", digest[:], uint64(len(content)))
}

// ReadRecord parses the wheel's RECORD.
func (a *Archive) ReadRecord() (Record, error) {
	data, err := a.ReadDistInfoFile("RECORD")
	if err != nil {
		return nil, err
	}
	record, err := parseRecord(data)
	if err != nil {
		return nil, fmt.Errorf("%s: RECORD is invalid: %w", a.file.Name(), err)
	}
	return record, nil
}

// IsSignature reports whether path is a signature of RECORD, which RECORD cannot list.
func (a *Archive) IsSignature(path string) bool {
	return path == a.DistInfo+"/RECORD.jws" || path == a.DistInfo+"/RECORD.p7s"
}

func parseRecord(data []byte) (Record, error) {
	rows := csv.NewReader(bytes.NewReader(data))
	rows.FieldsPerRecord = 3
	record := Record{}
	for len(record) <= maxMembers {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return record, nil
		}
		if err != nil {
			return nil, err
		}
		entry := Entry{Hash: row[1], Size: row[2]}
		if previous, listed := record[row[0]]; listed && previous != entry {
			return nil, fmt.Errorf("%q has two different entries", row[0])
		}
		record[row[0]] = entry
	}
	return nil, fmt.Errorf("the entry count exceeds the limit of %d", maxMembers)
}

// encode sorts the rows, which build tools write in file system order.
func (r Record) encode() ([]byte, error) {
	var rows [][]string
	for _, path := range slices.Sorted(maps.Keys(r)) {
		rows = append(rows, []string{path, r[path].Hash, r[path].Size})
	}
	var data bytes.Buffer
	err := csv.NewWriter(&data).WriteAll(rows)
	return data.Bytes(), err
}
