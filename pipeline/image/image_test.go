package image

import (
	"maps"
	"testing"

	"tfwheel/dockerfiles"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/options"
)

func createDistro() spec.Distro {
	return spec.Distro{ID: "debian", Family: "apt", BuildArgs: map[string]string{baseImageArg: "debian:12", "BUILD_PACKAGES": "g++"}}
}

func TestBuilderUsesThePinnedBaseWithoutModifyingTheDistro(t *testing.T) {
	distro := createDistro()
	image, err := DescribeBuilder(distro, "debian@sha256:1", options.Downloads{PackageMirror: "http://mirror"})
	if err != nil || image.Args[baseImageArg] != "debian@sha256:1" || image.Args[dockerfiles.ArgPackageMirror] != "http://mirror" {
		t.Errorf("image %+v, error %v", image, err)
	}
	if !maps.Equal(distro.BuildArgs, createDistro().BuildArgs) {
		t.Errorf("the distro's arguments changed to %v", distro.BuildArgs)
	}
}

func TestRuntimeDependsOnTheCheckLevel(t *testing.T) {
	for level, expected := range map[spec.CheckLevel]struct{ hasImage, hasQEMU bool }{
		spec.CheckStatic: {false, false}, spec.CheckSmoke: {true, false}, spec.CheckFull: {true, true},
	} {
		image, err := DescribeRuntime(createDistro(), level, options.Downloads{})
		if err != nil || (image != nil) != expected.hasImage {
			t.Fatalf("%s: image %+v, error %v", level, image, err)
		}
		if image != nil && (len(image.Executables) > 0 != expected.hasQEMU || image.Args["BUILD_PACKAGES"] != "") {
			t.Errorf("%s: executables %v, arguments %v", level, image.Executables, image.Args)
		}
	}
}
