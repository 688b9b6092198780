"""Schemas for a resource's `spec`, each with values that a server takes and values that it refuses."""

STRING, INTEGER, NUMBER = {"type": "string", "maxLength": 300}, {"type": "integer"}, {"type": "number"}


def formatted(name):
    return STRING | {"format": name}


def ruled(schema, rule, **more):
    return schema | {"x-kubernetes-validations": [{"rule": rule, **more}]}


def record(**properties):
    return {"type": "object", "properties": properties}


def array(items):
    return {"type": "array", "maxItems": 10, "items": items}


UUID = "123e4567-e89b-42d3-a456-426614174000"
PAIR = record(a=INTEGER, b=INTEGER)
CASES = [
    (STRING | {"pattern": r"^[a-zA-Z\d-_]+$"}, ["a-_1"], ["a.b", "a\n"]),
    (STRING | {"pattern": r"^(?i)\w[[:alpha:]]$"}, ["aB"], ["éa", "a1"]),
    (STRING | {"not": {"pattern": "^kube-"}}, ["a"], ["kube-a"]),
    (STRING | {"oneOf": [{"pattern": "a"}, {"pattern": "b"}]}, ["a"], ["ab", "c"]),
    (STRING | {"allOf": [{"pattern": "a"}, {"pattern": "b"}, {"format": "hostname"}]}, ["ab"], ["a", "a b"]),
    (STRING | {"anyOf": [{"format": "ipv4"}, {"format": "ipv6"}]}, ["::1", "192.0.2.1"], ["a"]),
    (NUMBER | {"multipleOf": 0.1}, [0.3, 0.7, -0.3, 1.1], [0.35, 1]),
    (NUMBER | {"multipleOf": 0.01}, [0.07], [0.005, 19.99, 0.29, -0.29]),
    (NUMBER | {"multipleOf": 1.5}, [4.5, 3, 4], [2.5]),
    (INTEGER | {"multipleOf": 5}, [0, -10], [7]),
    (INTEGER | {"format": "int32"}, [2**31 - 1, 2**31], []),
    (formatted("bsonobjectid"), ["a" * 24], ["a" * 23]),
    (formatted("byte"), ["YQ==", "YWJj"], ["", "YQ", "YQ==\n", "a-_b"]),
    (formatted("cidr"), ["10.0.0.1/8", "010.0.0.0/8", "::/0"], ["10.0.0.0", "10.0.0.0/33", ""]),
    (formatted("creditcard"), ["4111 1111 1111 1111"], ["4111 1111 1111 1112"]),
    (formatted("date"), ["2024-02-29"], ["2026-02-29", "2026-1-1"]),
    (
        formatted("date-time"),
        ["2026-01-31t12:00:00.5z", "2026-01-31T12:00:00+01:00"],
        ["2026-01-31", "2026-01-31T12:00:00", "2026-01-31T24:00:00Z", ""],
    ),
    (formatted("duration"), ["0", "1h30m", "3 days", "1d", "P1D", "2 weeks or so"], ["", "5", "1y"]),
    (
        formatted("email"),
        ["a@b", "A B <a+c@example.com>", "a@b (c)", '"a b"@c'],
        ["a", "a@", "a b@c", "a@b, c@d", "a..b@c"],
    ),
    (formatted("hexcolor"), ["#0f0", "00FF00"], ["#00ff"]),
    (
        formatted("hostname"),
        ["a", "a-b", "my-host.example.com", "é.example"],
        ["", "a_b", "a.b.", "*.example.com", "my-host", "a.b2", "a.b-c", "192.0.2.1"],
    ),
    (
        formatted("ipv4"),
        ["192.0.2.1", "192.0.02.1", "::ffff:192.0.2.1", "0.0.0.0"],
        ["::1", "192.0.2", "256.0.0.1"],
    ),
    (formatted("ipv6"), ["::", "::ffff:192.0.2.1"], ["192.0.2.1", "fe80::1%eth0"]),
    (formatted("isbn"), ["0321751043", "978-0321751041"], ["0321751044", "978-0321751042"]),
    (formatted("mac"), ["00:00:5e:00:53:01", "0000.5e00.5301"], ["00:00:5e:00:53", "00:00-5e:00:53:01"]),
    (formatted("rgbcolor"), ["rgb(0, 255,0)"], ["rgb(0,256,0)"]),
    (formatted("ssn"), ["000-00-0000"], ["000000000"]),
    (
        formatted("uri"),
        ["https://[::1]:1/a b?%", "/a", "urn:a", "example.com:80", "oci://u:p@a/b"],
        ["", "example.com", "http://a b", "http://a:b", "/%zz"],
    ),
    (formatted("uuid"), [UUID, UUID.replace("-", "").upper()], [UUID[1:]]),
    (formatted("uuid4"), [UUID], [UUID.replace("-4", "-1")]),
    (formatted("k8s-short-name"), ["A"], []),
    (formatted("unheard-of"), ["a"], []),
    (ruled(PAIR, "self.a <= self.b"), [{"a": 1, "b": 1}], [{"a": 2, "b": 1}, {"a": 1}]),
    (ruled(record(a=INTEGER | {"default": 3}), "self.a == 3"), [{}, {"a": None}], [{"a": 2}]),
    (ruled(record(a=INTEGER | {"nullable": True}), "!has(self.a)"), [{"a": None}], [{"a": 0}]),
    (record(a=ruled(INTEGER | {"nullable": True}, "self > 0")), [{}, {"a": None}], [{"a": 0}]),
    (array(ruled(INTEGER, "self > 0")), [[1]], [[1, 0]]),
    ({"type": "object", "additionalProperties": ruled(INTEGER, "self > 0")}, [{"a": 1}], [{"a": 0}]),
    (ruled({"type": "object", "additionalProperties": INTEGER}, "'a-b' in self"), [{"a-b": 1}], [{"a": 0}]),
    (ruled(STRING, "self != oldSelf && false"), ["a"], []),
    (ruled(STRING, "self != 'oldSelf' // oldSelf"), ["a"], ["oldSelf"]),
    (ruled(STRING, "oldSelf.hasValue() || self == 'a'", optionalOldSelf=True), ["a"], ["b"]),
    (
        ruled(record(**{"a-b.c/d__e": INTEGER}), "has(self.a__dash__b__dot__c__slash__d__underscores__e)"),
        [{"a-b.c/d__e": 1}],
        [{}],
    ),
    (
        ruled(record(namespace=STRING), "self.__namespace__ == 'a' && self.namespace == 'a'"),
        [{"namespace": "a"}],
        [{"namespace": "b"}],
    ),
    (ruled(NUMBER, "self / 2.0 == 0.5"), [1], [2]),
    (
        ruled({"x-kubernetes-int-or-string": True}, "type(self) == int ? self > 0 : self == 'a'"),
        [1, "a"],
        [0, "b"],
    ),
    (ruled(STRING, "self.size() == 3"), ["a\0é"], ["abc\0"]),
    (ruled(STRING, "int(self) > 1"), ["2"], ["1", "a"]),
    (ruled(STRING, "duration(self) >= duration('1m')"), ["1h"], ["1s", "1d"]),
    (
        ruled(record(a=formatted("duration"), b=STRING), "self.a > duration(self.b)"),
        [{"a": "1d", "b": "23h"}],
        [{"a": "1s", "b": "1s"}],
    ),
    (
        ruled(array(formatted("date-time")), "self[0] < self[1]"),
        [["2026-01-01T01:00:00+02:00", "2026-01-01T00:00:00Z"]],
        [["2026-01-01T00:00:00Z"]],
    ),
    (ruled(formatted("date"), "self.getFullYear() == 2026"), ["2026-01-01"], ["2025-12-31"]),
    (ruled(formatted("byte"), "self.size() == 1"), ["AA=="], ["YWJj"]),
    (
        ruled(array(INTEGER), "self.isSorted() && self.sum() < 9 && self.min() > 0 && self.max() < 6"),
        [[1, 5]],
        [[2, 1], [4, 5], [0], [6], []],
    ),
    (
        ruled(array(STRING), "self.indexOf('a') == 0 && self.lastIndexOf('a') == 2"),
        [["a", "b", "a"]],
        [["a"], []],
    ),
    (ruled(STRING, "self.indexOf('a') == 1"), ["éa"], ["a"]),
    (
        ruled(
            array(INTEGER),
            "sets.contains(self, [1]) && !sets.intersects(self, [2]) && !sets.equivalent(self, [1])",
        ),
        [[1, 3]],
        [[3], [1, 2], [1, 1]],
    ),
    (
        ruled(STRING, "self.find('[0-9]+') == '12' && self.findAll('[a-z]*') == ['a', '', 'b']"),
        ["a12b"],
        ["a1", "a12"],
    ),
    (
        ruled(STRING, "quantity(self).add(1).isGreaterThan(quantity('1Ki'))"),
        ["1024", "1M"],
        ["1023", "1k", "much"],
    ),
    (ruled(STRING, "isQuantity(self) && quantity(self) == quantity('500m')"), ["0.5"], ["1", "1GB"]),
    (ruled(STRING, "sign(quantity(self)) > 0 && quantity(self).asInteger() == 1000"), ["1k"], ["-1k", "1Ki"]),
    (
        ruled(STRING, "isURL(self) && url(self).getScheme() == 'https' && url(self).getPort() == ''"),
        ["https://a/b"],
        ["a", "http://a", "https://a:1"],
    ),
    (
        ruled(
            STRING,
            "url(self).getHostname() == '::1' && url(self).getEscapedPath() == '/a%20b'"
            " && url(self).getQuery()['k'] == ['v']",
        ),
        ["http://[::1]:1/a b?k=v"],
        ["http://[::1]/a b", "a"],
    ),
    (
        ruled(STRING, "isIP(self) && ip(self).family() == 6 && ip.isCanonical(self)"),
        ["::1"],
        ["0::1", "192.0.2.1", "::ffff:192.0.2.1"],
    ),
    (
        ruled(STRING, "ip(self).isGlobalUnicast() && string(ip(self)) == self"),
        ["10.0.0.1"],
        ["127.0.0.1", "010.0.0.1", "2001:DB8::1"],
    ),
    (
        ruled(
            STRING,
            "isCIDR(self) && cidr(self) == cidr(self).masked() && cidr('10.0.0.0/8').containsCIDR(self)",
        ),
        ["10.1.0.0/16"],
        ["10.1.0.1/16", "10.0.0.0/7", "::/64", "a"],
    ),
    (
        ruled(STRING, "cidr(self).containsIP('10.0.0.1') && cidr(self).prefixLength() == 8"),
        ["10.0.0.0/8"],
        ["11.0.0.0/8", "10.0.0.0/9"],
    ),
    (
        ruled(
            STRING, "isSemver(self) && semver(self).isLessThan(semver('1.10.0')) && semver(self).major() == 1"
        ),
        ["1.9.0", "1.10.0-rc.1"],
        ["1.10.0+a", "v1.0.0", "0.1.0"],
    ),
    (ruled(STRING, "!format.dns1123Label().validate(self).hasValue()"), ["a"], ["a.b"]),
    (
        ruled(STRING, "format.dns1123SubdomainPrefix().validate(self).orValue([]).size() == 0"),
        ["a.b-"],
        ["A"],
    ),
]
