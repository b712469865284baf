package options

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"tfwheel/pipeline/errcode"
)

func TestPlanAcceptsTheFlagsOfEveryBuildCommand(t *testing.T) {
	planFlags := ListFlags(&Plan{})
	for _, flag := range planFlags {
		if _, isSecret := flag.Value.Interface().(Secret); isSecret && !flag.Ignored {
			t.Errorf("plan reads the secret --%s", flag.Name)
		}
	}
	for _, command := range Commands {
		commandFlags := ListFlags(command.NewOptions())
		if !slices.ContainsFunc(commandFlags, func(f Flag) bool { return f.Name == "bazel-args" }) {
			continue
		}
		for _, flag := range commandFlags {
			if !slices.ContainsFunc(planFlags, func(f Flag) bool {
				return f.Name == flag.Name && f.Help == flag.Help && f.Value.Type() == flag.Value.Type()
			}) {
				t.Errorf("plan does not have --%s of %s", flag.Name, command.Name)
			}
		}
	}
}

func TestFormatCommandQuotesValuesAndHidesSecrets(t *testing.T) {
	var o Builder
	o.OS, o.Patches, o.BazelArgs, o.Force, o.PipAuth = []string{"a", "b"}, []File{"/my dir/fix.patch"}, "-k; id", true, "me:hunter2"
	for expected, invocation := range map[string]Invocation{
		"tfwheel shell --runner host --os a --os b --patch '/my dir/fix.patch'": {Prefix: []string{"tfwheel"}, GlobalFlags: []string{"--runner", "host"}},
		"dagger call shell --os a --os b --patch fix.patch":                     {Prefix: []string{"dagger", "call"}, BaseNamesOnly: true},
	} {
		expected += " --bazel-args '-k; id' --force --pip-auth env://PIP_AUTH"
		if actual := invocation.FormatCommand("shell", &o); actual != expected {
			t.Errorf("got %s\nexpected %s", actual, expected)
		}
	}
}

func TestParseSecretEnv(t *testing.T) {
	variables, err := Downloads{SecretEnv: "\ufeff# comment\r\nAPI_TOKEN=hunter2=\r\n\nexport OTHER='a b c'"}.ParseSecretEnv()
	if expected := map[string]string{"API_TOKEN": "hunter2=", "OTHER": "a b c"}; err != nil || !maps.Equal(variables, expected) {
		t.Errorf("variables %v, error %v", variables, err)
	}
	for _, text := range []Secret{"hunter2", "hunter2=="} {
		if _, err := (Downloads{SecretEnv: text}).ParseSecretEnv(); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: error %v", text, err)
		}
	}
}

func TestParseResources(t *testing.T) {
	now := time.Now()
	limits, err := Resources{TimeLimit: "90m"}.Parse(now)
	if err != nil || !limits.Deadline.Equal(now.Add(90*time.Minute)) || limits.CacheBytes != 100<<30 {
		t.Errorf("limits %+v, error %v", limits, err)
	}
	for _, invalid := range []Resources{{Jobs: -1}, {TimeLimit: "90"}, {TimeLimit: "-1h"}, {CacheSize: "30"}, {RemoteCache: "ftp://cache"}} {
		if _, err := invalid.Parse(now); errcode.Of(err) != errcode.InvalidRequest {
			t.Errorf("%+v: error %v", invalid, err)
		}
	}
}
