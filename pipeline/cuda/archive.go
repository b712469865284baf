package cuda

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

// ExtractArchive extracts a tar archive or one of NVIDIA's .run installers into dir. It does not run an installer's setup,
// which would write outside its prefix and require a driver.
func ExtractArchive(ctx context.Context, archive, dir string) error {
	isInstaller, err := fsutil.IsScript(archive)
	if err != nil {
		return err
	}
	if !isInstaller {
		if err := (process.Command{Args: []string{"tar", "--extract", "--no-same-owner", "--file", archive}, Dir: dir}).Run(ctx); err != nil {
			return fmt.Errorf("the file is neither a complete tar archive nor a .run installer: %w", err)
		}
		return nil
	}
	if err := extractInstaller(ctx, archive, dir); err != nil {
		return err
	}
	// Up to CUDA 10.0 the toolkit is a second installer inside the first.
	nestedInstallers, _ := filepath.Glob(filepath.Join(dir, "*", "run_files", "cuda-linux*.run"))
	if len(nestedInstallers) == 0 {
		return nil
	}
	toolkitDir, err := os.MkdirTemp(dir, "toolkit")
	if err == nil {
		err = extractInstaller(ctx, nestedInstallers[0], toolkitDir)
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(filepath.Dir(nestedInstallers[0]))
}

func extractInstaller(ctx context.Context, installer, dir string) error {
	return process.Command{Args: []string{"/bin/sh", installer, "--keep", "--noexec"}, Dir: dir, Env: []string{"TMPDIR=" + dir}}.Run(ctx)
}
