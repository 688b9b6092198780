import json

import pytest

WORKING = ".:53 {\n  health\n  ready\n  forward . {$UPSTREAM}  # }\n}\n"


def config(options="", cluster=""):
    return (cluster and f"cluster:\n  {cluster}\n") + f"addons: {{coredns: {{{options}}}}}"


def container(objects):
    return objects["Deployment/coredns"]["spec"]["template"]["spec"]["containers"][0]


def corefile(objects):
    return objects["ConfigMap/coredns"]["data"]["Corefile"]


@pytest.mark.parametrize("minor", range(16, 38))
def test_every_minor_gets_its_corefile_rights_and_user(gm, minor):
    objects = gm.objects(config(), "--strict", version=f"v1.{minor}.0")
    granted = {name for rule in objects["ClusterRole/system:coredns"]["rules"] for name in rule["resources"]}
    assert ("max_concurrent" in corefile(objects)) is (minor >= 19)
    assert ("disable denial cluster.local" in corefile(objects)) is (minor >= 32)
    assert ("endpointslices" in granted, "nodes" in granted) == (minor >= 22, minor < 19)
    assert ("runAsNonRoot" in container(objects)["securityContext"]) is (minor >= 29)


@pytest.mark.parametrize(
    ("version", "repository", "image"),
    [
        ("v1.16.3", "registry.k8s.io", "registry.k8s.io/coredns:1.6.2"),
        ("v1.20.3", "registry.k8s.io", "registry.k8s.io/coredns:1.7.0"),
        ("v1.24.3", "k8s.gcr.io", "k8s.gcr.io/coredns/coredns:v1.8.6"),
        ("v1.34.3", "example.com/k8s/", "example.com/k8s/coredns:v1.12.1"),
        ("v1.99.0", "registry.k8s.io", "registry.k8s.io/coredns/coredns:v1.14.6"),
    ],
)
def test_the_image_is_kubeadms(gm, version, repository, image):
    objects = gm.objects(config(cluster=f"imageRepository: {repository}"), version=version)
    assert container(objects)["image"] == image


@pytest.mark.parametrize(
    ("tag", "uncached", "non_root"),
    [("v1.8.4", False, False), ("1.12.0-custom.1", True, True), ("stable", True, False)],
)
def test_a_version_tag_decides_the_features(gm, tag, uncached, non_root):
    objects = gm.objects(config(f"image: 'example.com/coredns:{tag}'"))
    assert ("disable" in corefile(objects)) is uncached
    assert ("runAsUser" in container(objects)["securityContext"]) is non_root


@pytest.mark.parametrize(
    ("subnets", "address", "policy"),
    [("10.100.0.0/28", "10.100.0.10", None), ("fd00:96::/112,10.96.0.0/12", "fd00:96::a", "PreferDualStack")],
)
def test_the_service_has_the_tenth_address_of_the_first_subnet(gm, subnets, address, policy):
    spec = gm.objects(config(cluster=f"networking: {{serviceSubnet: '{subnets}'}}"))["Service/kube-dns"][
        "spec"
    ]
    assert (spec["clusterIP"], spec.get("ipFamilyPolicy")) == (address, policy)


def test_a_subnet_without_a_tenth_address_is_refused(gm):
    found = gm.finding(config(cluster="networking: {serviceSubnet: 10.96.0.0/29}"))
    assert (found["rule"], found["typed"]) == ("out-of-range", "10.96.0.0/29}")


def test_a_stub_domain_has_its_own_block_with_the_hosts_under_it(gm):
    options = (
        "stubDomains: {Corp.example.: ['[2001:db8::1]', '192.0.2.1:54']},"
        "hosts: {a.corp.example: 192.0.2.7, notcorp.example: 192.0.2.8}"
    )
    root, stub = corefile(gm.objects(config(options))).split("\ncorp.example:53 {\n")
    assert "192.0.2.8 notcorp.example" in root
    assert "forward . 2001:db8::1 192.0.2.1:54 {" in stub
    assert "192.0.2.7 a.corp.example" in stub
    assert "notcorp" not in stub


def test_the_users_corefile_is_kept_as_typed(gm):
    assert corefile(gm.objects(config(f"corefile: {json.dumps(WORKING)}"), "--strict")) == WORKING


@pytest.mark.parametrize("text", ["a b", "a{", "}", "a\n", "{$HOME}", "a#", '"a"', "fe80::1%{$A}", ""])
@pytest.mark.parametrize(
    "place",
    [
        "upstreams: [%s]",
        "stubDomains: {%s: [192.0.2.1]}",
        "stubDomains: {a: [%s]}",
        "hosts: {%s: 192.0.2.1}",
        "hosts: {a: %s}",
    ],
)
def test_no_text_can_become_corefile_syntax(gm, place, text):
    assert gm.finding(config(place % json.dumps(text)))["rule"] == "invalid-value"


@pytest.mark.parametrize(
    ("options", "rule", "typed"),
    [
        ("upstreams: [192.0.2.1, 127.0.0.53]", "dns-loop", "127.0.0.53"),
        ("upstreams: ['[0:0::1]:53']", "dns-loop", "'[0:0::1]"),
        ("upstreams: ['::ffff:10.96.0.10']", "dns-loop", "'::ffff"),
        ("stubDomains: {a: [10.96.0.10]}", "dns-loop", "10.96.0.10"),
        ("upstreams: ['127.0.0.1:5353']", "dns-loopback-upstream", "'127"),
        ("upstreams: [dns.example.com]", "invalid-value", "dns.example.com"),
        (f"upstreams: [{', '.join(f'192.0.2.{n}' for n in range(16))}]", "out-of-range", "upstreams"),
        ("stubDomains: {a: []}", "out-of-range", "a:"),
        ("stubDomains: {cluster.local.: [192.0.2.1]}", "dns-hides-cluster-domain", "cluster.local."),
        ("stubDomains: {local: [192.0.2.1]}", "dns-hides-cluster-domain", "local"),
        ("stubDomains: {a.svc.cluster.local: [192.0.2.1]}", "dns-hides-cluster-domain", "a.svc"),
        ("stubDomains: {10.in-addr.arpa: [192.0.2.1]}", "dns-hides-reverse-zone", "10.in-addr"),
        ("stubDomains: {a.b: [192.0.2.1], A.b.: [192.0.2.2]}", "duplicate-entry", "A.b."),
        (f"corefile: {json.dumps(WORKING)}, hosts: {{a: 192.0.2.1}}", "conflicting-fields", "hosts"),
        ("image: 'coredns:1.3.1'", "needs-version", "'coredns"),
        ("extraArgs: [-cpu=1]", "invalid-value", "-cpu"),
        ("extraArgs: [-conf=/a]", "conflicting-fields", "-conf"),
    ],
)
def test_a_mistake_is_reported_where_it_was_typed(gm, options, rule, typed):
    found = gm.finding(config(options))
    assert (found["rule"], found["typed"][: len(typed)]) == (rule, typed)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (WORKING + "a {\n", "the { on its line 6 is never closed"),
        (WORKING + "}", "the } on its line 6 closes nothing"),
        (WORKING + ". {\n}", "another server block is . too"),
        (WORKING.replace("{$UPSTREAM}", "10.96.0.10"), "CoreDNS's own Service"),
        (WORKING.replace("ready", "kubernetes cluster.local\nready") + "local {\n}", "block for local would"),
        ("files/Corefile", "no server block"),
        (WORKING.replace("ready", "# ready"), "no ready plugin"),
        (WORKING.replace("health", "health :9090"), "no health plugin on :8080"),
        (WORKING.replace("health", 'log . "{ health"'), "no health plugin"),
    ],
)
def test_a_broken_corefile_is_refused(gm, text, words):
    found = gm.finding(config(f"corefile: {json.dumps(text)}"))
    assert words in found["message"]
    assert (found["severity"], found["line"]) == ("error", 5)


def test_a_zone_repeated_in_other_case_is_a_warning(gm):
    text = WORKING + "a {\n log\n}\nA {\n log\n}"
    found = gm.finding(config(f"corefile: {json.dumps(text)}"))
    assert (found["rule"], found["severity"]) == ("duplicate-entry", "warning")


def test_a_release_that_is_too_new_for_the_cluster_is_refused(gm):
    found = gm.finding(config("image: 'coredns:1.11.1'"), version="v1.20.0")
    assert (found["rule"], found["typed"][:8]) == ("dns-release-mismatch", "'coredns")


@pytest.mark.parametrize(
    "more",
    [
        "a {\n forward . 127.0.0.1:54\n}\n.:54 {\n whoami\n}",
        "a {\n rewrite name suffix .a .b\n forward . 127.0.0.1\n}",
        "local {\n whoami\n}\ncluster.local {\n kubernetes\n}",
    ],
)
def test_a_detour_that_works_is_accepted(gm, more):
    assert (
        corefile(gm.objects(config(f"corefile: {json.dumps(WORKING + more)}"), "--strict")) == WORKING + more
    )


def test_manifests_are_held_to_the_same_rules(gm):
    objects = gm.objects(config())
    objects["ConfigMap/coredns"]["data"]["Corefile"] = WORKING.replace("{$UPSTREAM}", "10.96.0.10")
    outcome = gm("validate", "-", stdin="\n---\n".join(map(json.dumps, objects.values())))
    assert "dns-loop" in outcome.err
