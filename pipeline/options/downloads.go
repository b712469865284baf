package options

import (
	"regexp"
	"slices"
	"strings"

	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/fsutil"
)

// Downloads specifies where downloads come from.
type Downloads struct {
	PackageMirror string   `flag:"package-mirror" help:"URL that replaces the distro's package host"`
	CondaMirror   string   `flag:"conda-mirror" help:"URL that replaces https://conda.anaconda.org"`
	BazelMirror   string   `flag:"bazel-mirror" help:"URL that serves Bazel's release files as VERSION/FILE"`
	Mirrors       []string `flag:"download-mirror" help:"URL that serves Bazel's downloads as HOST/PATH, tried when one fails (default: TensorFlow's and Bazel's)"`
	PipIndex      string   `flag:"pip-index" help:"URL of a Python package index; on the command line also a directory of wheels"`
	PipAuth       Secret   `flag:"pip-auth" help:"user:password for --pip-index"`
	SecretEnv     Secret   `flag:"secret-env" help:"NAME=VALUE lines for Bazel's environment, omitted from logs and build_info"`
	RegistryAuth  Secret   `flag:"registry-auth" help:"user:password for the registry of the base or builder image"`
	RHSMUsername  Secret   `flag:"rhsm-username" help:"Red Hat account, for a distro that requires a subscription"`
	RHSMPassword  Secret   `flag:"rhsm-password" help:"password of that account"`
}

// plainURL excludes shell syntax, because a Dockerfile inserts the mirror into a command.
var plainURL = regexp.MustCompile(`^https?://[\w.:\[\]-]+(/[\w.~%/+-]*)?$`)

// Validate rejects URLs that cannot work or would expose a password in logs, and malformed logins.
func (d Downloads) Validate() error {
	for name, urls := range map[string][]string{
		"package-mirror": {d.PackageMirror}, "conda-mirror": {d.CondaMirror}, "bazel-mirror": {d.BazelMirror}, "download-mirror": d.Mirrors,
	} {
		if slices.ContainsFunc(urls, func(mirror string) bool { return mirror != "" && !plainURL.MatchString(mirror) }) {
			return errcode.Invalidf("--%s must be a plain http(s) URL, without credentials or a query", name)
		}
	}
	for name, login := range map[string]Secret{"pip-auth": d.PipAuth, "registry-auth": d.RegistryAuth} {
		if login != "" && !strings.Contains(string(login), ":") {
			return errcode.Invalidf("--%s must have the form user:password", name)
		}
	}
	return nil
}

// minSecretLength prevents redaction from replacing ordinary text in a log.
const minSecretLength = 4

var secretAssignment = regexp.MustCompile(`^(?:export\s+)?([A-Za-z_]\w*)=(?:"(.*)"|'(.*)'|(.*))$`)

// ParseSecretEnv returns the variables of --secret-env by name. No error quotes a value.
func (d Downloads) ParseSecretEnv() (map[string]string, error) {
	variables := map[string]string{}
	for index, line := range strings.Split(string(fsutil.DecodeText([]byte(d.SecretEnv))), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		match := secretAssignment.FindStringSubmatch(line)
		if match == nil || len(match[2]+match[3]+match[4]) < minSecretLength {
			return nil, errcode.Invalidf("--secret-env: line %d is not NAME=VALUE with a value of at least %d characters", index+1, minSecretLength)
		}
		variables[match[1]] = match[2] + match[3] + match[4]
	}
	return variables, nil
}
