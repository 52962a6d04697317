//go:build manifests

package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

// startAPIServer runs etcd and kube-apiserver on loopback, with no node, and returns a kubectl for them.
func startAPIServer(t *testing.T) func(input string, args ...string) (string, error) {
	pattern, dir := freeAddresses(), t.TempDir()
	store, peers, server := fmt.Sprintf(
		"http://"+pattern,
		0,
	), fmt.Sprintf(
		"http://"+pattern,
		1,
	), fmt.Sprintf(
		pattern,
		2,
	)
	start(
		t,
		tool(
			t,
			"etcd",
			"--data-dir="+filepath.Join(dir, "etcd"),
			"--listen-client-urls="+store,
			"--advertise-client-urls="+store,
			"--listen-peer-urls="+peers,
		),
	)

	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	der, _ := x509.MarshalECPrivateKey(key)
	write := func(name string, content []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	keyFile, token := write(
		"accounts.key",
		pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}),
	), rand.Text()
	start(
		t,
		tool(
			t,
			"kube-apiserver",
			"--etcd-servers="+store,
			"--cert-dir="+dir,
			"--token-auth-file="+write("tokens.csv", []byte(token+",test,1,system:masters\n")),
			"--bind-address=127.0.0.1",
			"--advertise-address=127.0.0.1",
			"--secure-port="+strings.TrimPrefix(server, "127.0.0.1:"),
			"--endpoint-reconciler-type=none",
			"--service-account-issuer=https://"+server,
			"--service-account-key-file="+keyFile,
			"--service-account-signing-key-file="+keyFile,
			"--service-cluster-ip-range=10.0.0.0/24",
		),
	)

	kubectl := func(input string, args ...string) (string, error) {
		cmd := tool(
			t,
			"kubectl",
			append(
				args,
				"--server=https://"+server,
				"--token="+token,
				"--certificate-authority="+filepath.Join(dir, "apiserver.crt"),
			)...)
		cmd.Stdin = strings.NewReader(input)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	testkit.Eventually(t, "kube-apiserver is ready", func() bool {
		_, err := kubectl("", "get", "--raw=/readyz")
		return err == nil
	})
	return kubectl
}

func TestKubernetesAcceptsTheManifests(t *testing.T) {
	kubectl := startAPIServer(t)
	manifests, err := kubectl("", "kustomize", testkit.Path("deploy"))
	if err != nil {
		t.Fatal(manifests)
	}
	// A pod template that breaks the namespace's restricted standard gets only a warning.
	apply := func(manifests string) (string, error) {
		return kubectl(manifests, "apply", "--filename=-", "--validate=strict", "--warnings-as-errors")
	}
	output, err := apply(manifests)
	t.Log(output)
	if err != nil {
		t.Fatal(err)
	}
	if count, _ := kubectl(
		"",
		"get",
		"--namespace=sightline",
		"deployment/gateway",
		`--output=jsonpath={..env[?(@.name=="REPLICAS")].value}`,
	); count != fmt.Sprint(
		replicas,
	) {
		t.Errorf("the gateway is told of %q replicas", count)
	}

	if output, err := kubectl(
		"",
		"apply",
		"--kustomize",
		testkit.Path("deploy", "seccomp"),
		"--validate=strict",
	); err != nil {
		t.Errorf("the installer of the seccomp profile is refused: %v\n%s", err, output)
	}

	// The same must refuse what is wrong, or it has shown nothing.
	for _, broken := range []struct{ right, wrong, complaint string }{
		{"readinessProbe:", "readynessProbe:", "unknown field"},
		{"allowPrivilegeEscalation: false", "allowPrivilegeEscalation: true", "PodSecurity"},
	} {
		if output, err := apply(
			strings.ReplaceAll(manifests, broken.right, broken.wrong),
		); err == nil ||
			!strings.Contains(output, broken.complaint) {
			t.Errorf("with %s: %v\n%s", broken.wrong, err, output)
		}
	}
}

func TestComposeAcceptsItsFile(t *testing.T) {
	config := func(env ...string) (string, error) {
		cmd := tool(t, "docker-compose", "--file", testkit.Path("deploy", "compose.yaml"), "config")
		cmd.Env = append(cmd.Env, env...)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	output, err := config("SIGHTLINE_TOKEN=t")
	if err != nil || strings.Count(output, "SIGHTLINE_NODE_NAME: sightline-") != replicas ||
		!strings.Contains(output, fmt.Sprintf(`REPLICAS: "%d"`, replicas)) {
		t.Errorf("%v\n%s", err, output)
	}
	if output, err := config(); err == nil || !strings.Contains(output, "SIGHTLINE_TOKEN") {
		t.Errorf("with no token: %v\n%s", err, output)
	}
}
