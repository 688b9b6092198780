import json

import pytest

STOCK = ".:53 {\n health\n ready\n kubernetes cluster.local in-addr.arpa\n %s\n}\n"


def config(lines, image=None):
    options = {"corefile": STOCK % lines, **({"image": image} if image else {})}
    return f"addons: {json.dumps({'coredns': options})}\n"


def verdicts(gm, text, **more):
    return [(each["rule"], each["severity"]) for each in gm.findings(text, **more)]


@pytest.mark.parametrize(
    ("lines", "rule", "words"),
    [
        ("proxy . 192.0.2.1", "dns-unknown-plugin", "1.5.0 removed it; use forward"),
        ("rewirte name a b", "dns-unknown-plugin", 'did you mean "rewrite"'),
        ("shed", "dns-unknown-plugin", "came with CoreDNS 1.14.7"),
        ("cache\n cache 5", "dns-invalid-setting", "only once"),
        ("cache 3 { prefetch 1 }", "dns-invalid-setting", "a line of its own"),
        ("cache 3\n {\n prefetch 1\n }", "dns-invalid-setting", "the plugin's own line"),
        ("forward . dns.example.com", "dns-invalid-setting", "from CoreDNS 1.14.4"),
        ("forward . 192.0.2.1 {\n max_fail 1\n }", "dns-invalid-setting", 'did you mean "max_fails"'),
        ("hosts {\n fallthrough\n 192.0.2.1 a\n }", "dns-invalid-setting", "put fallthrough last"),
        ("acl {\n deny net *\n }", "dns-invalid-setting", 'no option "deny"'),
        ("acl {\n block 192.0.2.0/24\n }", "dns-invalid-setting", "type or net"),
        ("acl {\n block net 192.0.2.0/33\n }", "dns-invalid-setting", "a CIDR"),
        ("acl {\n block type net *\n }", "dns-invalid-setting", "type of acl lacks"),
        ("auto {\n directory a db {1}\n }", "dns-invalid-setting", "with a group"),
        ("}\n:5353 {\n log", "dns-invalid-setting", "not a zone"),
        ("grpc . .", "dns-invalid-setting", "names no server"),
        ("file db a {\n reload -5s\n }", "dns-invalid-setting", "a duration"),
        ("on boot true", "dns-invalid-setting", "startup"),
        ("cancel 0s", "dns-invalid-setting", "above 0"),
        ("dns64 64:ff9b::/64x", "dns-invalid-setting", "IPv6 prefix"),
        ("etcd {\n endpoints a\n }", "dns-invalid-setting", 'did you mean "endpoint"'),
        ("grpc . dns.example.com", "dns-invalid-setting", "an IP address or a file"),
        ("k8s_external a {\n ttl 3601\n }", "dns-invalid-setting", "0 to 3600"),
        ("secondary {\n transfer from *\n }", "dns-invalid-setting", "an IP address"),
        ("timeouts {\n idle 25h\n }", "dns-invalid-setting", "1s to 24h"),
        ("trace jaeger a:1", "dns-invalid-setting", "zipkin or datadog"),
        ("transfer", "dns-invalid-setting", "needs a block"),
        ("transfer {\n to ns.example.com\n }", "dns-invalid-setting", "an IP address or *"),
        ("forward . /run/systemd/resolve/resolv.conf", "dns-missing-file", "no volume"),
        ("import extra.conf", "dns-missing-file", "no volume"),
        ("forward . 127.0.0.53", "dns-loop", "resolvConf"),
        ("bind 192.0.2.1\n forward . 192.0.2.1", "dns-loop", "itself listens"),
        ("rewrite name regex (.*).a {1}.{2}.b", "dns-invalid-setting", "more groups"),
        ("rewrite name regex (?:a).b {1}.c", "dns-invalid-setting", "more groups"),
        ("rewrite name a.example *.b.example", "dns-invalid-setting", "not a regular expression"),
        ("rewrite name regex a b answer name b", "dns-invalid-setting", "its replacement"),
        ("rewrite name regex a b answer automatic", "dns-invalid-setting", "auto or name or value"),
        ("rewrite name regex a b answer auto name b a", "dns-invalid-setting", "not both"),
        ("rewrite ttl a.example 5s", "dns-invalid-setting", "a number of seconds"),
        ("rewrite ttl a.example 30-5", "dns-invalid-setting", "a number of seconds"),
        ("rewrite type AAA A", "dns-invalid-setting", "a record type"),
        ("rewrite edns0 subnet 24 56", "dns-invalid-setting", "append or replace or set"),
        ("rewrite edns0 subnet set 24", "dns-invalid-setting", "cannot take 2"),
        ("template IN AAA", "dns-invalid-setting", "a record type"),
        ("template IN A a {\n answer {{ .Name }} IN A 192.0.2.1\n }", "dns-invalid-setting", "in quotes"),
        ('template IN A a {\n answer "{{ .Name } IN A 192.0.2.1"\n }', "dns-invalid-setting", "Go template"),
        ('template IN A a {\n answer "{{ Name }} IN A 192.0.2.1"\n }', "dns-invalid-setting", "Go template"),
        ("}\na:53 {\n kubernetes {\n labels tier: web\n }", "dns-invalid-setting", "a label selector"),
        ("autopath /etc/search.conf", "dns-missing-file", "no volume"),
        ("}\n.:53 {\n bind 192.0.2.1", "duplicate-entry", "twice on 192.0.2.1"),
        ("bind 192.0.2.1\n}\n.:53 {\n log", "duplicate-entry", "twice on 192.0.2.1"),
        ("bind 192.0.2.1 192.0.2.2\n}\n.:53 {\n bind 192.0.2.2", "duplicate-entry", "twice on 192.0.2.2"),
    ],
)
def test_what_stops_coredns_is_refused(gm, lines, rule, words):
    found = gm.finding(config(lines))
    assert (found["rule"], found["severity"]) == (rule, "error")
    assert words in f"{found['message']} {found.get('hint')}"


@pytest.mark.parametrize(
    "lines",
    [
        "forward . 192.0.2.1 { max_fails 3 }",
        "forward a 192.0.2.1\n forward . {$UPSTREAM}",
        "import custom/*.server",
        "acl {\n ALLOW Type A net 192.0.2.1 ::/0\n drop net *\n }",
        "header {\n response SET RA\n }",
        "dns64 64:ff9b::/96 {\n translate_all\n }",
        "trace {\n passed over\n }",
        "transfer {\n import peers/*\n }",
        "forward . [2001:db8::1]",
        "forward . 192.0.2.1 {\n except a..b\n }",
        "hosts /etc/hosts a.example\n forward . /etc/resolv.conf",
        "rewrite name regex (?P<a>.*)[(] {2}.b answer name (.*) {1} answer value a b",
        "rewrite continue ttl suffix a.example -30\n rewrite type any hinfo",
        "rewrite edns0 subnet set 24 56 revert",
        'template IN A a {\n answer "{{ .Name }} {{ `{{ A` }}{{/* B }} */}} {{ (index .Match 1).C }}"\n }',
        "template ANY AAAA {\n rcode NOERROR\n }",
        "template IN A {\n match ^a[.]\n fallthrough\n }",
        "bind 192.0.2.1\n}\n.:53 {\n bind 192.0.2.2",
        "}\n.:53 {\n bind 192.0.2.1\n view inside {\n expr true\n }",
    ],
)
def test_what_starts_is_accepted(gm, lines):
    assert verdicts(gm, config(lines)) == []


def test_what_starts_and_fails_queries_is_a_warning(gm):
    assert verdicts(gm, config("hosts {\n 192.0.2.1 a\n }")) == [("dns-no-fallthrough", "warning")]
    other_domain = config("log").replace("cluster.local", "k.test")
    assert verdicts(gm, other_domain) == [("dns-domain-unserved", "warning")]


@pytest.mark.parametrize(
    ("lines", "rule", "words"),
    [
        ("template IN A {\n match ^a[.]\n }", "dns-no-fallthrough", "does not match"),
        ("forward 192.0.2.1 192.0.2.2", "ignored-setting", "put a . before it"),
        ("prometheus :91530", "ignored-setting", "cannot listen"),
        ("cache 30s", "ignored-setting", "without a unit"),
        ("autopath @kubernetes", "ignored-setting", "pods verified"),
        ("hosts {\n a.example 192.0.2.1\n fallthrough\n }", "ignored-setting", "the address first"),
        ("hosts {\n 192.0.2.1 *.a.example\n fallthrough\n }", "ignored-setting", "from CoreDNS 1.14.5"),
        ("}\n*.a.example:53 {\n forward . 192.0.2.1", "ignored-setting", "write a.example:53"),
        ("bind 127.0.0.1 ::1", "dns-domain-unserved", "loopback"),
    ],
)
def test_what_starts_and_does_not_do_what_it_seems_to_is_a_warning(gm, lines, rule, words):
    found = gm.finding(config(lines))
    assert (found["rule"], found["severity"]) == (rule, "warning")
    assert words in f"{found['message']} {found['hint']}"


def test_a_host_name_is_no_interface(gm):
    assert verdicts(gm, config("bind localhost")) == [("dns-invalid-setting", "warning")]
    assert verdicts(gm, config("bind lo eth0 fe80::a")) == []


def test_a_block_must_listen_where_the_service_sends_queries(gm):
    text = config("log").replace(".:53", ".:5353")
    assert verdicts(gm, text) == [("dns-domain-unserved", "warning")]
    moved = [{"op": "replace", "path": f"/spec/ports/{each}/targetPort", "value": 5353} for each in (0, 1)]
    patch = {"target": {"kind": "Service", "name": "kube-dns"}, "json": moved}
    assert "dns-domain-unserved" not in str(verdicts(gm, f"{text}patches: [{json.dumps(patch)}]"))


def test_a_build_of_ones_own_may_have_more_plugins(gm):
    text = config("mine", "example.com/coredns:1.12.1")
    assert verdicts(gm, text) == [("dns-unknown-plugin", "warning")]
    assert verdicts(gm, text + "checks: {ignore: [dns-unknown-plugin]}") == []


@pytest.mark.parametrize(
    ("lines", "takes", "refuses"),
    [
        ("header {\n set ra\n }", "1.12.3", "1.12.4"),
        ("dnstap a {\n other\n }", "1.14.3", "1.14.4"),
        ("rewrite rcode a SERVFAIL NOERROR", "1.11.3", "1.11.1"),
        ("loadbalance weighted a {\n reload soon\n }", "1.8.4", "1.12.4"),
        ("proxyproto", "1.14.2", "1.14.1"),
        ("rewrite name suffix a b answer auto", "1.8.4", "1.8.3"),
        ("rewrite ttl a 5-30", "1.9.4", "1.9.3"),
        ("rewrite edns0 nsid unset", "1.12.3", "1.12.2"),
    ],
)
def test_the_release_decides(gm, lines, takes, refuses):
    assert verdicts(gm, config(lines, f"coredns/coredns:{takes}")) == []
    assert gm.finding(config(lines, f"coredns/coredns:{refuses}"))["severity"] == "error"


def test_names_are_upstreams_from_1_14_4(gm):
    objects = gm.objects("addons: {coredns: {upstreams: [dns.example.com]}}", version="v1.37.0")
    assert "forward . dns.example.com {" in objects["ConfigMap/coredns"]["data"]["Corefile"]


def test_a_literal_block_is_blamed_at_the_word(gm):
    block = "".join(f"      {line}\n" for line in (STOCK % "cache 0").splitlines())
    assert gm.finding(f"addons:\n  coredns:\n    corefile: |\n{block}")["typed"] == "0"


def test_node_cache_has_fewer_plugins(gm):
    data = {"Corefile": ".:53 {\n health 169.254.20.10:8080\n ready\n}"}
    patch = {"target": {"kind": "ConfigMap", "name": "node-local-dns"}, "merge": {"data": data}}
    text = f"addons: {{coredns: , node-local-dns: }}\npatches: [{json.dumps(patch)}]"
    assert 'node-cache has no plugin "ready"' in str([each["message"] for each in gm.findings(text)])


@pytest.mark.parametrize(("tag", "found"), [("1.22.7", []), ("1.22.6", [("dns-unknown-plugin", "error")])])
def test_node_caches_plugins_follow_its_release(gm, tag, found):
    data = {"Corefile": ".:53 {\n health 169.254.20.10:8080\n bufsize 1232\n}"}
    patch = {"target": {"kind": "ConfigMap", "name": "node-local-dns"}, "merge": {"data": data}}
    addons = {"coredns": {}, "node-local-dns": {"image": f"registry.k8s.io/dns/k8s-dns-node-cache:{tag}"}}
    text = f"nodePools: {{w: }}\naddons: {json.dumps(addons)}\npatches: [{json.dumps(patch)}]"
    assert verdicts(gm, text) == found


@pytest.mark.parametrize(("lines", "code"), [("cache 0", 2), ("forward . 127.0.0.1", 2), ("federation a", 0)])
def test_a_config_map_alone_is_refused_for_what_no_release_takes(gm, lines, code):
    body = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}
    outcome = gm("validate", "-", stdin=json.dumps({**body, "data": {"Corefile": STOCK % lines}}))
    assert (outcome.code, "dns-" in outcome.err) == (code, True)
