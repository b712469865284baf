package testenv

import (
	"cmp"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
)

// EngineBazel is the version of Debian 12's Bazel, which the flags of GetEngineFlags install in the builder.
const EngineBazel = "4.2.3"

// GetEngineHost returns the IP address at which a Dagger engine's containers reach this machine:
// $TFWHEEL_TEST_HOST, or the address of Docker's default bridge.
func GetEngineHost() string { return cmp.Or(os.Getenv("TFWHEEL_TEST_HOST"), "172.17.0.1") }

// StartServerForEngine starts a server that the engine's containers can reach.
func StartServerForEngine(handler http.Handler) (*httptest.Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(GetEngineHost(), "0"))
	if err != nil {
		return nil, err
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	server.Start()
	return server, nil
}

// GetMirrorFlags returns flags for $TFWHEEL_PACKAGE_MIRROR and $TFWHEEL_CONDA_MIRROR, for an engine without internet access.
func GetMirrorFlags() (flags []string) {
	for _, pair := range [][2]string{{"--package-mirror", "TFWHEEL_PACKAGE_MIRROR"}, {"--conda-mirror", "TFWHEEL_CONDA_MIRROR"}} {
		if mirror := os.Getenv(pair[1]); mirror != "" {
			flags = append(flags, pair[0], mirror)
		}
	}
	return flags
}

// GetEngineFlags returns the flags to build on Debian 12 using only distro packages. pipIndex is the URL of a
// package index that the engine can reach.
func GetEngineFlags(pipIndex string) []string {
	return append(GetMirrorFlags(), "--os", "debian12", "--system-package", "bazel-bootstrap", "--bazel", EngineBazel, "--pip-index", pipIndex)
}
