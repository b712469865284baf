package matrix_test

import (
	"slices"
	"strings"
	"testing"
)

func TestCanariesFollowTheRelease(t *testing.T) {
	const (
		upb          = "@upb//:upb"
		oldGPR       = "@grpc//:gpr_base"
		renamedGPR   = "@com_github_grpc_grpc//:gpr_base"
		liteSchema   = "//tensorflow/lite/schema:schema_fbs_srcs"
		latestSchema = "//tensorflow/compiler/mlir/lite/schema:schema_fbs_srcs"
	)
	for arguments, expected := range map[string][]string{
		"1.12": {oldGPR, "//tensorflow/contrib/lite/schema:schema_fbs_srcs"},
		"1.13": {oldGPR, liteSchema},
		"2.2":  {upb, renamedGPR, liteSchema},
		"2.19": {upb, renamedGPR, latestSchema},
		"2.21": {"@com_github_grpc_grpc//:gpr", latestSchema},

		"2.19 --configure TF_SYSTEM_LIBS=com_github_grpc_grpc": {latestSchema},
	} {
		distro := "ubuntu24.04"
		if strings.HasPrefix(arguments, "1.") || arguments == "2.2" {
			distro = "fedora29"
		}
		actual := mustResolveBuild(t, "--os "+distro+" --tensorflow "+arguments).Recipe.Canaries
		if !slices.Equal(actual, expected) {
			t.Errorf("--tensorflow %s: canaries are %q, expected %q", arguments, actual, expected)
		}
	}
}
