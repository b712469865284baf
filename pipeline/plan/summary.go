package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"tfwheel/matrix/spec"
)

// Summary is the output of the plan command.
type Summary struct{ Plan }

// Group is a set of cells that share one compile, and so should run on one machine.
type Group struct {
	Name     string      `json:"name"` // for build-matrix --group
	Cells    []GroupCell `json:"cells"`
	Estimate Estimate    `json:"estimate"`
}

// GroupCell has the fields of a Build that a CI system needs to select an image.
type GroupCell struct {
	Cell       string `json:"cell"`
	OS         string `json:"os"`
	Python     string `json:"python"`
	TensorFlow string `json:"tensorflow"`
	CPU        string `json:"cpu"`
	// Args select only this cell.
	Args []string `json:"args"`
}

// ListGroups returns the groups in the order of their first cells.
func (s Summary) ListGroups() (groups []Group) {
	indexByName := map[string]int{}
	for _, cell := range s.Cells {
		build, name := cell.Build, cell.ComputeKeys().Group
		if _, exists := indexByName[name]; !exists {
			indexByName[name], groups = len(groups), append(groups, Group{Name: name, Estimate: estimateBuild(build.Recipe, s.Machine)})
		}
		group := &groups[indexByName[name]]
		group.Cells = append(group.Cells, GroupCell{
			Cell: build.Cell(), OS: build.Target().Name, Python: build.Python.Version, TensorFlow: build.Source.Version,
			CPU: build.CPU.Name, Args: cell.Request.Flags(),
		})
	}
	return groups
}

// MarshalJSON returns the Builds, their groups, the skipped cells and the warnings.
func (s Summary) MarshalJSON() ([]byte, error) {
	builds, warnings := make([]spec.Build, len(s.Cells)), map[string][]string{}
	for index, cell := range s.Cells {
		if builds[index] = cell.Build; len(cell.Warnings) > 0 {
			warnings[cell.Build.Cell()] = cell.Warnings
		}
	}
	return json.Marshal(map[string]any{"builds": builds, "groups": s.ListGroups(), "skipped": append([]Skipped{}, s.Skipped...), "warnings": warnings})
}

// String explains a single cell in full, and lists the cells of a matrix.
func (s Summary) String() string {
	if len(s.Cells) == 1 && len(s.Skipped) == 0 {
		cell, recipe := s.Cells[0], s.Cells[0].Build.Recipe
		cell.Choices = slices.Concat(cell.Choices, estimateBuild(recipe, s.Machine).toChoices(recipe.Cost, s.Machine))
		return strings.TrimSpace(cell.String())
	}
	var text strings.Builder
	groups := s.ListGroups()
	fmt.Fprintf(&text, "%s in %s. The cells of a group share one compile.\n", formatCount(len(s.Cells), "cell"), formatCount(len(groups), "group"))
	for _, group := range groups {
		fmt.Fprintf(&text, "\n%s: %s\n", group.Name, group.Estimate)
		for _, cell := range group.Cells {
			fmt.Fprintf(&text, "  %s\n", cell.Cell)
		}
	}
	printed := map[string]bool{}
	for _, cell := range s.Cells {
		for _, warning := range cell.Warnings {
			if !printed[warning] {
				printed[warning] = true
				fmt.Fprintf(&text, "\nwarning: %s", warning)
			}
		}
	}
	if len(s.Skipped) > 0 {
		text.WriteString("\n\nSkipped, because they cannot be built:\n")
	}
	for _, skipped := range s.Skipped {
		fmt.Fprintf(&text, "  %s\n", skipped)
	}
	return strings.TrimSpace(strings.ReplaceAll(text.String(), "\n\n\n", "\n\n"))
}

func formatCount(count int, noun string) string { return english.Plural(count, noun, "") }
