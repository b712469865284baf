//go:build engine

package dockerfiles_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"dagger.io/dagger"

	"tfwheel/dockerfiles"
)

// buildOnFakeDistro builds a stage of the rpm family on a stage of testdata/rpm-fake.Dockerfile.
func buildOnFakeDistro(t *testing.T, client *dagger.Client, stage string, args map[string]string, secrets ...*dagger.Secret) *dagger.Container {
	t.Helper()
	fakeDistro, err := os.ReadFile("testdata/rpm-fake.Dockerfile")
	if err != nil {
		t.Fatal(err)
	}
	args["DEBIAN_MIRROR"] = os.Getenv("TFWHEEL_" + dockerfiles.ArgPackageMirror)
	const first = "FROM ${BASE_IMAGE}"
	text := strings.Replace(getDockerfile(t, dockerfiles.FamilyRPM), first, string(fakeDistro)+first, 1)
	return buildStage(client, text, stage, args, secrets...)
}

func newEndOfLifeArgs(packages string) map[string]string {
	return map[string]string{
		"BASE_IMAGE": "fake-end-of-life", "PACKAGE_ARCHIVE": "file:///archive", "REPOSITORIES": "os",
		"STOCK_REPOSITORIES": "gone*.repo", "GPG_KEYS": "KEY-*", "BASE_PACKAGES": packages,
	}
}

func assertBuildFails(t *testing.T, image *dagger.Container, message string) {
	t.Helper()
	_, err := image.Sync(t.Context())
	if failed, ok := errors.AsType[*dagger.ExecError](err); !ok || !strings.Contains(failed.Stdout+failed.Stderr, message) {
		t.Errorf("got %v, expected a command that fails with %q", err, message)
	}
}

func TestEngineRPMArchive(t *testing.T) {
	client := connectEngine(t)
	args := newEndOfLifeArgs("signed")
	args["KEY_PACKAGES"], args["RENEW_CA"], args["CONDA_TOOLS"] = "signed", "yes", "patchelf"
	args["LIBRARY_DIRS"], args["RUNTIME_PACKAGES"] = "/opt/rh/lib64", "signed"
	runScript(t, buildOnFakeDistro(t, client, dockerfiles.StageBuilder, args), `
		patchelf --version
		grep -q 'GTS Root R1' /etc/pki/ca-trust/source/anchors/*
		grep -qi 'gts *root *r1' "$(sed 's/.*trustStore=//' /etc/bazel.bazelrc)"
		grep -q /opt/rh/lib64 /etc/ld.so.conf.d/*`)

	assertBuildFails(t, buildOnFakeDistro(t, client, dockerfiles.StageRuntime, newEndOfLifeArgs("unsigned")), "not signed")
	assertBuildFails(t, buildOnFakeDistro(t, client, dockerfiles.StageRuntime, newEndOfLifeArgs("signed misspelt")), "misspelt")
}

func TestEngineRPMMirrorReplacesArchive(t *testing.T) {
	args := newEndOfLifeArgs("signed")
	args["PACKAGE_ARCHIVE"], args[dockerfiles.ArgPackageMirror] = "file:///gone", "file:///archive/"
	runScript(t, buildOnFakeDistro(t, connectEngine(t), dockerfiles.StageRuntime, args), `grep -x baseurl=file:///archive/os/ /etc/yum.repos.d/*`)
}

func TestEngineRPMSubscription(t *testing.T) {
	const username, password = "account-7f3a", `pass 7f3a "$x'`
	client := connectEngine(t)
	args := map[string]string{"BASE_IMAGE": "fake-subscription", "SUBSCRIPTION_REPOSITORIES": "rhel", "BASE_PACKAGES": "signed"}
	assertBuildFails(t, buildOnFakeDistro(t, client, dockerfiles.StageRuntime, args), "--rhsm-username")

	image := buildOnFakeDistro(t, client, dockerfiles.StageRuntime, args,
		client.SetSecret(dockerfiles.SecretRHSMUsername, username), client.SetSecret(dockerfiles.SecretRHSMPassword, password+"\r\n"))
	files := client.Container().WithRootfs(image.Rootfs())
	expected := fmt.Sprintf("%x  -", sha256.Sum256([]byte("register --username="+username+" --password="+password+"\n")))
	if actual := runScript(t, files, "test -e /tmp/unregistered; cat /tmp/registered"); actual != expected {
		t.Error("the credentials did not reach subscription-manager unchanged")
	}
	matches, err := files.WithExec([]string{"grep", "-rlsE", "-D", "skip", "(account-|pass )7f3a", "/etc", "/root", "/run", "/tmp", "/var"},
		dagger.ContainerWithExecOpts{Expect: dagger.ReturnTypeAny}).Stdout(t.Context())
	if err != nil || matches != "" {
		t.Errorf("credentials are left in %q (%v)", matches, err)
	}
}
