package output

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/index"
	"tfwheel/pipeline/packaging"
	"tfwheel/pipeline/schedule"
)

// ReadReport verifies the artifacts below root, and reconstructs the report of their run.
func ReadReport(root string) (Report, error) {
	inventory, err := artifact.Scan(root)
	if err != nil {
		return Report{}, errcode.Invalidf("%w", err)
	}
	directories := slices.Concat(inventory.Artifacts, inventory.Failed)
	if len(directories) == 0 {
		return Report{}, errcode.Invalidf("%s contains no artifact", root)
	}
	report := Report{Directory: root}
	verified := map[string]bool{}
	for _, directory := range directories {
		found, err := artifact.Open(directory)
		if err != nil {
			return Report{}, err
		}
		for name := range found.Sums {
			verified[filepath.Join(directory, name)] = true
		}
		info := found.Info
		// Dagger's export deletes nothing, so a failure stays beside the later successful build.
		isSuperseded := info.Err() != nil && slices.ContainsFunc(report.Outcomes, func(later schedule.Outcome) bool {
			return later.Info.Cell == info.Cell && later.Info.Started.After(info.Started)
		})
		if !isSuperseded {
			duration := time.Duration(info.Seconds * float64(time.Second))
			report.Outcomes = append(report.Outcomes, schedule.Outcome{Result: compile.Result{Info: info, Actions: info.Cache}, Duration: duration})
		}
	}
	for _, path := range inventory.Wheels {
		if !verified[path] && !belongsToOtherOutput(path) {
			return Report{}, fmt.Errorf("%s is not listed in the %s of any artifact", path, artifact.SumsFile)
		}
	}
	return report, nil
}

// belongsToOtherOutput reports whether a wheel is part of a bundle, a package or an index site.
func belongsToOtherOutput(wheelPath string) bool {
	directory := filepath.Dir(wheelPath)
	return fsutil.Exists(directory, bundle.ManifestFile) || fsutil.Exists(directory, "..", "..", index.CatalogueName) ||
		filepath.Base(directory) == packaging.WheelhouseDir
}
