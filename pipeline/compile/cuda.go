package compile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tfwheel/dockerfiles"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/bazel"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/check"
	"tfwheel/pipeline/cuda"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/runner"
)

// CUDAInput names a task input with components of a CUDA toolkit, and optionally an archive in that input.
type CUDAInput struct{ Input, Archive string }

// cudaToolkit is the zero value in a build that needs no toolkit.
type cudaToolkit struct {
	files cuda.Toolkit
	view  cuda.View
}

// prepareToolkit collects the components, and links them into one directory whose name is their digest.
func prepareToolkit(ctx context.Context, env environment, deps dependencies) (toolkit cudaToolkit, err error) {
	collector := toolkitCollector{env.Request, env.task, env.log, env.cache, deps.repositoryCache}
	if env.bundleStaging != "" { // a bundle must contain the archives even if this cache has them unpacked
		collector.cache = env.buildCache
	}
	if toolkit.files, err = collector.collect(ctx); err != nil {
		return toolkit, err
	}
	digest, err := toolkit.files.Digest()
	if err != nil {
		return toolkit, err
	}
	directory, err := env.ensureToolDirectory("cuda-"+digest[:16], func(staging, _ string) error { return toolkit.files.CreateView(staging) })
	toolkit.view = cuda.View(directory)
	return toolkit, err
}

// ListCUDALibraries returns the directories that let a CUDA wheel be imported where NVIDIA's libraries
// are not installed. Without them the import is reported as not checked, so an error is a warning.
func ListCUDALibraries(ctx context.Context, task runner.TaskEnvironment, request Request, log *buildlog.Log) []string {
	if len(request.Build.CUDA.Components()) == 0 || request.Build.Check == spec.CheckStatic {
		return nil
	}
	store, directory := cache.Cache(task.Cache), filepath.Join(task.Scratch, "cuda")
	toolkit, err := toolkitCollector{request, task, log, store, getRepositoryCache(store)}.collect(ctx)
	if err == nil {
		err = toolkit.Libraries().CreateView(directory)
	}
	if err != nil {
		log.Infof("warning: checking without NVIDIA's libraries: %s", strings.ReplaceAll(err.Error(), "\n", "; "))
		return nil
	}
	return cuda.View(directory).LibraryPath(!check.HasGPU())
}

// toolkitCollector finds the components of a request's toolkit.
type toolkitCollector struct {
	Request
	task            runner.TaskEnvironment
	log             *buildlog.Log
	cache           cache.Cache // for unpacked archives
	repositoryCache string
}

// collect takes each component from the user's inputs, else from this environment, else from NVIDIA.
func (c toolkitCollector) collect(ctx context.Context) (cuda.Toolkit, error) {
	directories, err := c.unpackInputs(ctx)
	if err != nil {
		return nil, err
	}
	toolkit, err := mergeToolkits(directories)
	if err == nil && toolkit.ReadVersion(spec.ComponentCUDA) == "" {
		toolkit, err = mergeToolkits(append(findInstalledToolkit(c.Build.CUDA.Version), directories...))
	}
	if err != nil {
		return nil, err
	}
	for _, component := range c.Build.CUDA.Components() {
		archive, isDownloadable := c.Build.CUDA.Downloads[component.Name]
		if toolkit.ReadVersion(component.Name) != "" || !isDownloadable {
			continue
		}
		c.log.Infof("%s comes from NVIDIA, at %s", component, archive.URLs[0])
		directory, err := c.unpackArchive(ctx, archive.SHA256, func() (string, error) { return c.downloadArchive(ctx, archive) })
		if err == nil {
			err = toolkit.AddDirectory(directory)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot get %s; give it as %s-folder or --cuda-archive: %w", component, component.Flag(), err)
		}
	}
	return toolkit, toolkit.RequireComponents(c.Build.CUDA.Components())
}

func (c toolkitCollector) unpackInputs(ctx context.Context) (directories []string, err error) {
	for _, input := range c.Tools.CUDA {
		directory := c.task.Inputs[input.Input]
		if input.Archive != "" {
			archive := filepath.Join(directory, input.Archive)
			file, err := fsutil.HashFile(archive)
			if err == nil {
				directory, err = c.unpackArchive(ctx, file.SHA256, func() (string, error) { return archive, nil })
			}
			if err != nil {
				return nil, fmt.Errorf("--cuda-archive %s: %w", input.Archive, err)
			}
		}
		directories = append(directories, directory)
	}
	return directories, nil
}

// findInstalledToolkit returns the directories of --cuda-image, or of NVIDIA's packages of that version.
func findInstalledToolkit(version string) []string {
	for _, directories := range [][]string{{dockerfiles.CUDADir}, {"/usr", "/usr/local/cuda-" + version}} {
		if _, err := os.Stat(directories[len(directories)-1]); err == nil {
			return directories
		}
	}
	return nil
}

func mergeToolkits(directories []string) (cuda.Toolkit, error) {
	toolkit := cuda.Toolkit{}
	for _, directory := range directories {
		if err := toolkit.AddDirectory(directory); err != nil {
			return nil, err
		}
	}
	return toolkit, nil
}

// unpackArchive returns the cached content of an archive. On a miss it unpacks the file that getPath returns.
func (c toolkitCollector) unpackArchive(ctx context.Context, sha256 string, getPath func() (string, error)) (string, error) {
	key := "cuda-" + fsutil.HashValues(sha256)[:16]
	if directory, found := c.cache.Get(cache.Downloads, key); found {
		return directory, nil
	}
	archive, err := getPath()
	if err != nil {
		return "", err
	}
	scratch, remove, err := c.cache.CreateScratch()
	if err != nil {
		return "", err
	}
	defer remove()
	if err := cuda.ExtractArchive(ctx, archive, scratch); err != nil {
		return "", err
	}
	return c.cache.Put(cache.Downloads, key, scratch)
}

// downloadArchive returns the path of archive in the repository cache. A build from a bundle downloads nothing.
func (c toolkitCollector) downloadArchive(ctx context.Context, archive spec.Download) (string, error) {
	downloads := bazel.Downloads{Cache: c.repositoryCache, Mirrors: c.Downloads.Mirrors, Log: c.log}
	path := downloads.Path(archive.SHA256)
	if _, err := os.Stat(path); err == nil || c.Downloads.BundleHash != "" {
		return path, err
	}
	scratch, remove, err := c.cache.CreateScratch()
	if err != nil {
		return "", err
	}
	defer remove()
	downloads.ScratchDir = scratch
	return path, downloads.Prefetch(ctx, archive)
}
