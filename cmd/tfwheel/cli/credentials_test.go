package cli

import (
	"strings"
	"testing"

	"tfwheel/pipeline/options"
)

func (f fixture) assertRejectedWithoutEcho(args string, substrings ...string) {
	f.Helper()
	if output := f.runCommand(args, 2, substrings...); strings.Contains(output, "SECRET") {
		f.Errorf("tfwheel %s printed the password:\n%s", args, output)
	}
}

func TestEveryTextFlagRejectsCredentials(t *testing.T) {
	f := newFixture(t)
	for _, command := range options.Commands {
		var positional string
		flags := options.ListFlags(command.NewOptions())
		for _, flag := range flags {
			if flag.Positional {
				positional = " x"
			}
		}
		for _, flag := range flags {
			if kind := flag.Value.Type().String(); kind != "string" && kind != "[]string" {
				continue
			}
			for _, password := range []string{"SECRET#1", "SECRET,/1"} {
				args := command.Name + " --" + flag.Name + " http://me:" + password + "@host.invalid/simple"
				if !flag.Positional {
					args += positional
				}
				f.assertRejectedWithoutEcho(args, "--"+flag.Name, "credentials")
			}
		}
	}
}

func TestCredentialsOutsideFlagValuesAreNotPrinted(t *testing.T) {
	f := newFixture(t)
	f.writeFile("file.yaml", "repo: https://SECRET@host.invalid/tensorflow\n")
	f.assertRejectedWithoutEcho("plan --matrix file.yaml", "file.yaml contains a URL with credentials")
	f.assertRejectedWithoutEcho("plan --rules file.yaml", "file.yaml contains a URL with credentials")
	f.assertRejectedWithoutEcho("plan https://me:SECRET@host.invalid/")
	f.assertRejectedWithoutEcho("check-wheel https://me:SECRET@host.invalid/a.whl")
	f.assertRejectedWithoutEcho("build-wheel --pip-index me:SECRET@host.invalid/simple", "--pip-auth")
	f.assertRejectedWithoutEcho("plan --base-image me:SECRET@host.invalid/image", "--registry-auth")
}
