package compile

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

// dependencies locate the source and the external archives of a build.
type dependencies struct {
	source string
	// bundleInputs is a bundle's unpacked archive, or the one being created. It is empty otherwise.
	bundleInputs    string
	repositoryCache string
	// networkEnv contains the proxy and CA settings.
	networkEnv []string
	offline    bool
}

func getOnlineDependencies(env environment) dependencies {
	deps := dependencies{source: env.task.Inputs[InputSource], repositoryCache: getRepositoryCache(env.cache), networkEnv: process.GetNetworkEnv()}
	if env.bundleStaging != "" {
		deps.bundleInputs, deps.repositoryCache = env.bundleStaging, filepath.Join(env.bundleStaging, bundle.DownloadsDir)
	}
	return deps
}

func getRepositoryCache(store cache.Cache) string { return store.Path(cache.Downloads, "repository") }

// openBundle unpacks InputBundle into the cache, and returns offline dependencies that refer to it.
func openBundle(env environment) (*dependencies, error) {
	directory, found := env.cache.Get(cache.Sources, env.Downloads.BundleHash)
	if !found {
		archive, err := os.Open(filepath.Join(env.task.Inputs[InputBundle], bundle.InputsFile))
		if err != nil {
			return nil, err
		}
		defer archive.Close()
		staging, err := os.MkdirTemp(env.scratch, "bundle")
		if err == nil {
			_, err = fsutil.ExtractArchive(archive, staging, func(string, bool) bool { return true })
		}
		if err == nil {
			directory, err = env.cache.Put(cache.Sources, env.Downloads.BundleHash, staging)
		}
		if err != nil {
			return nil, err
		}
	}
	deps, err := blockNetwork(env, dependencies{
		source: filepath.Join(directory, bundle.SourceDir), bundleInputs: directory, repositoryCache: filepath.Join(directory, bundle.DownloadsDir),
	})
	return &deps, err
}

// blockNetwork sets a proxy that rejects every request, so that a download fails immediately even where it could succeed.
func blockNetwork(env environment, deps dependencies) (dependencies, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return deps, err
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "this build uses no network", http.StatusForbidden)
	})}
	go server.Serve(listener) //nolint:errcheck // it ends with Close
	env.cleanups.Add(func() { _ = server.Close() })
	deps.offline, deps.networkEnv = true, nil
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		deps.networkEnv = append(deps.networkEnv, name+"=http://"+listener.Addr().String())
	}
	return deps, nil
}

// listRepositoryFlags point Bazel at the fetched repositories in a bundle.
func (d dependencies) listRepositoryFlags() (flags []string) {
	if d.bundleInputs == "" {
		return nil
	}
	directory := filepath.Join(d.bundleInputs, bundle.RepositoriesDir)
	entries, _ := os.ReadDir(directory) // most bundles have none
	for _, entry := range entries {
		flags = append(flags, "--override_repository="+entry.Name()+"="+filepath.Join(directory, entry.Name()))
	}
	return flags
}
