//go:build real

package examples

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/testenv"
)

func findFreePort(t *testing.T) int {
	t.Helper()
	listener := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (s *shell) startServer(executable, arguments string) {
	s.Helper()
	log := testenv.Must(os.Create(filepath.Join(s.dir, executable+".log")))(s)
	defer log.Close()
	cmd := exec.CommandContext(s.Context(), testenv.Must(testenv.InstallExecutable(executable))(s), strings.Fields(arguments)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = cmd.Wait() }) // cancelling the context has killed it
}

func (s *shell) waitUntilSuccess(script string) {
	s.Helper()
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(time.Second) {
		output, status := s.runScript(script)
		if status == 0 {
			return
		}
		if time.Now().After(deadline) {
			s.Fatalf("%s: %s\n%s", script, output, s.readFile("kube-apiserver.log"))
		}
	}
}

// newCluster returns a shell whose kubectl reaches a new API server, in a namespace that enforces "restricted".
func newCluster(t *testing.T) *shell {
	t.Helper()
	s, token := newShell(t), rand.Text()
	key := testenv.Must(rsa.GenerateKey(rand.Reader, 2048))(t)
	s.writeFile("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	s.writeFile("tokens.csv", token+",admin,1,system:masters\n")
	etcdURL, port := fmt.Sprint("http://127.0.0.1:", findFreePort(t)), findFreePort(t)
	s.startServer("etcd", fmt.Sprintf("--unsafe-no-fsync --listen-client-urls %s --advertise-client-urls %[1]s --listen-peer-urls http://127.0.0.1:%d", etcdURL, findFreePort(t)))
	s.startServer("kube-apiserver", fmt.Sprintf(`--etcd-servers %s --secure-port %d --bind-address 127.0.0.1 --advertise-address 127.0.0.1
		--endpoint-reconciler-type none --cert-dir certs --token-auth-file tokens.csv --service-cluster-ip-range 10.0.0.0/24
		--service-account-issuer test --service-account-key-file key.pem --service-account-signing-key-file key.pem`, etcdURL, port))
	s.writeFile("bin/kubectl", fmt.Sprintf(
		"#!/bin/sh\nexec %q --server https://127.0.0.1:%d --certificate-authority certs/apiserver.crt --token %s --namespace builds --warnings-as-errors \"$@\"\n",
		testenv.Must(testenv.InstallExecutable("kubectl"))(t), port, token))
	s.waitUntilSuccess("kubectl get --raw /readyz")
	s.mustRun(`kubectl create namespace builds
		kubectl label namespace builds pod-security.kubernetes.io/enforce=restricted pod-security.kubernetes.io/warn=restricted
		kubectl create serviceaccount default`)
	return s
}

type container struct {
	Image         string
	Command, Args []string
	Env           []any
	Resources     struct{ Requests map[string]string }
}

type podSpec struct {
	InitContainers, Containers []container
	SecurityContext            struct{ RunAsUser, FSGroup *int }
}

// createPods emulates the Job controller, because admission rejects only pods, and returns the admitted pods.
func (s *shell) createPods() (pods []podSpec) {
	s.Helper()
	s.mustRun(`kubectl get jobs -o json | jq '.items[] | {apiVersion: "v1", kind: "Pod", metadata: {name: .metadata.name}, spec: .spec.template.spec}' > pods.json`)
	if err := json.Unmarshal([]byte(s.mustRun(`kubectl create --dry-run=server -f pods.json -o json | jq -s 'map(.spec)'`)), &pods); err != nil {
		s.Fatal(err)
	}
	return pods
}

const openShiftAPI = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
 "metadata": {"name": "securitycontextconstraints.security.openshift.io"},
 "spec": {"group": "security.openshift.io", "scope": "Cluster",
  "names": {"plural": "securitycontextconstraints", "kind": "SecurityContextConstraints"},
  "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}`

func TestRealKubernetes(t *testing.T) {
	cluster := newCluster(t)
	cluster.env = append(cluster.env, "EXAMPLE="+getRepositoryPath("examples/kubernetes"))
	const submit = `"$EXAMPLE/submit.sh" matrix.yaml registry.example.com/builder OWNER/NAME`
	runSubtest := func(name string, test func(t *testing.T, s *shell)) {
		t.Run(name, func(t *testing.T) {
			s := &shell{t, cluster.dir, cluster.env}
			s.mustRun("kubectl delete jobs --all --wait=false; rm -f calls")
			test(t, s)
		})
	}

	runSubtest("the Job is admitted, and would not be with privileges", func(t *testing.T, s *shell) {
		s.mustRun(`kubectl create -f "$EXAMPLE/job.yaml"`)
		if pods := s.createPods(); len(pods) != 1 {
			t.Errorf("got %d pods", len(pods))
		}
		output, status := s.runScript(`jq 'del(.spec.initContainers[0].securityContext)' pods.json | kubectl create -f -`)
		if status == 0 || !strings.Contains(output, `is forbidden: violates PodSecurity "restricted`) {
			t.Errorf("the level is not enforced: %s", output)
		}
	})

	runSubtest("nothing starts without the token", func(t *testing.T, s *shell) {
		s.installFakePlanner("dagger", getRepositoryPath(exampleMatrix))
		for _, setUp := range []string{"true", "kubectl create secret generic tfwheel --from-literal other=1"} {
			s.mustRun(setUp)
			if output, status := s.runScript(submit); status == 0 || !strings.Contains(output, "tfwheel") || s.readFile("calls") != "" {
				t.Errorf("after %q: status %d, calls %q\n%s", setUp, status, s.readFile("calls"), output)
			}
		}
	})
	cluster.mustRun("kubectl delete secret tfwheel --ignore-not-found; kubectl create secret generic tfwheel --from-literal github-token=none")

	runSubtest("a Job for each group, and an image and a container for each cell", func(t *testing.T, s *shell) {
		plan := s.installFakePlanner("dagger", getRepositoryPath(exampleMatrix))
		s.mustRun(submit)
		pods, images := s.createPods(), map[string]bool{}
		for _, pod := range pods {
			for _, c := range slices.Concat(pod.InitContainers, pod.Containers) {
				images[c.Image] = true
				if err := parseCommand(slices.Concat(c.Command, c.Args), false); err != nil {
					t.Errorf("%q: %v", c.Args, err)
				}
				if publishes := c.Command[1] == "publish"; publishes != (len(c.Env) > 0) || len(c.Resources.Requests) != 2 {
					t.Errorf("%s has the variables %v and the requests %v", c.Command[1], c.Env, c.Resources.Requests)
				}
				if !strings.Contains(s.readFile("calls")+"\n", " publish --address "+c.Image+"\n") {
					t.Errorf("%s was not pushed", c.Image)
				}
			}
			if pod.SecurityContext.RunAsUser == nil {
				t.Error("the image's user is root, so a pod needs another")
			}
		}
		if len(pods) != len(plan.ListGroups()) || len(images) != len(plan.Cells) {
			t.Errorf("got %d pods and %d images for %d groups and %d cells", len(pods), len(images), len(plan.ListGroups()), len(plan.Cells))
		}
		s.mustRun("sleep 1; " + submit) // a second run, on the same claims
	})

	runSubtest("OpenShift chooses the user, and flags are passed unmodified", func(t *testing.T, s *shell) {
		s.writeFile("api.json", openShiftAPI)
		s.mustRun("kubectl create -f api.json")
		s.waitUntilSuccess("kubectl api-versions | grep openshift")
		s.writeFile("matrix.yaml", "{os: fedora28, python: 3.6, system-package: swig, bazel-args: '--define=a=$(HOME) --define=b=2'}")
		s.installFakePlanner("dagger", filepath.Join(s.dir, "matrix.yaml"))
		s.mustRun(submit)
		pod := s.createPods()[0]
		if pod.SecurityContext.RunAsUser != nil || pod.SecurityContext.FSGroup != nil {
			t.Error("the pod sets runAsUser or fsGroup")
		}
		expected := []string{"--python", "3.6", "--bazel-args=--define=a=$$(HOME) --define=b=2", "--tensorflow", "1.9.0"}
		if diff := cmp.Diff(expected, pod.InitContainers[0].Args); diff != "" {
			t.Error(diff)
		}
	})
}
