"""What each family of functions gives, and how it fails."""

import json
import re

import pytest

from addons import cel
from addons.cel import overloads
from addons.renderers.template.variables import VARIABLES
from tests.support import paths

MANUAL = (paths.ROOT / "docs" / "functions.md").read_text()


def value(text, **inputs):
    return cel.compiled(text, VARIABLES).evaluate(inputs)


def fault(text, **inputs):
    with pytest.raises(cel.Fault) as raised:
        value(text, **inputs)
    return str(raised.value)


def test_the_manual_shows_true_results_and_every_function():
    rows = re.findall(r"\|`([^`]+)`\|`([^`]+)`\|$", MANUAL, re.MULTILINE)
    assert len(rows) == MANUAL.count("\n|") - 2
    assert [(text, json.dumps(value(text))) for text, _ in rows] == rows
    named = {name.lstrip(".") for name, _ in overloads._DECLARED if re.fullmatch("[A-Za-z0-9.]+", name)}
    assert named <= set(re.findall(r"`\.?([\w.]+)`", MANUAL))


URL = "cel.bind(u, url('{}'), [u.getScheme(), u.getHost(), u.getHostname(), u.getPort(), u.getEscapedPath()])"
RESULTS = [
    (
        "[9223372036854775807 == 9223372036854775808.0, 9223372036854775807 < 9223372036854775808.0]",
        [True, False],
    ),
    (
        "[9223372036854775808.0 <= 9223372036854775807, 9223372036854775807 == 9223372036854775806]",
        [True, False],
    ),
    ("[1e6, 123456.0, 1e-5, -0.0, 1.0 / 0.0].map(x, string(x))", ["1e+06", "123456", "1e-05", "-0", "+Inf"]),
    ("'%s|%s|%s|%s'.format([null, 1e21, b'a', type(1)])", "null|1000000000000000000000|a|int"),
    ("'%s'.format([{'b': [true, 1.5], 10: {}, 9: ''}])", "{10: {}, 9: , b: [true, 1.5]}"),
    ("'%.2f %f %.1e %d%%'.format([1.005, 2, 1052.0, -3])", "1.00 2.000000 1.1e+03 -3%"),
    ("'%b %b %o %x %X %f'.format([5, true, 8, -255, 'é', -1.0 / 0.0])", "101 1 10 -ff C3A9 -Infinity"),
    ("cel.bind(x, 1, cel.bind(x, [x], x + x + x))", [1, 1, 1]),
    ("cel.bind(x, {}.absent, 1)", 1),
    ("['a'].map(ip, ip.size()) + ['ab'].map(json, json.size()) + [''].map(cel, cel.size())", [1, 2, 0]),
    ("[[3, -1, 2].sort(), ['b', 'B'].sort(), [].sort()]", [[-1, 2, 3], ["B", "b"], []]),
    ("[1, true, 1.0, '1', [1], [1.0], null, null].distinct()", [1, True, "1", [1], None]),
    ("['a', 'b', 'c'].transformList(i, v, i != 1, v + string(i))", ["a0", "c2"]),
    ("{'b': 1, 'a': 2, 'c': 0}.transformMap(k, v, v > 0, [k, v])", {"a": ["a", 2], "b": ["b", 1]}),
    ("['a', 'b'].transformMap(i, v, v + v)[1]", "bb"),
    ("{'a': {'x': 1}, 'b': 1}.merge({'a': {'y': 2}})", {"a": {"y": 2}, "b": 1}),
    ("['é12'.find('[0-9]+'), 'é'.find('.'), 'a'.find('b')]", ["12", "é", ""]),
    ("sha256('é') == sha256(bytes('é')) && sha256('').startsWith('e3b0c442')", True),
    (URL.format("HTTPS://u:p@w@[::1]:80/a b/é?q#f"), ["https", "[::1]:80", "::1", "80", "/a%20b/%C3%A9"]),
    (URL.format("http://Example.com"), ["http", "Example.com", "Example.com", "", ""]),
    (URL.format("/a%2Fb"), ["", "", "", "", "/a%2Fb"]),
    (URL.format("file:///etc"), ["file", "", "", "", "/etc"]),
    (URL.format("proxy:3128"), ["proxy", "", "", "", ""]),
    ("url('/?a=1&a=%32&b+c&d=%&e=;&').getQuery()", {"a": ["1", "2"], "b c": [""]}),
    ("['', '../a', 'https://a:b:c/', 'http://a b', '/%zz', 'http://[::1', '/\\n'].filter(x, isURL(x))", []),
    ("[url('HTTP://a/b c') == url('http://a/b%20c'), url('/a') == url('/b')]", [True, False]),
    ("['010.0.0.1', '::ffff:1.2.3.4', 'fe80::1%eth0', '1.2.3', '1.2.3.4/8', ''].filter(x, isIP(x))", []),
    ("['1.0.0.0', '1.0.0.0/33', '1.0.0.0/08', '1.0.0.0/255.0.0.0', '::/129'].filter(x, isCIDR(x))", []),
    ("[string(ip('2001:DB8:0::1')), string(cidr('10.0.0.7/8').ip())]", ["2001:db8::1", "10.0.0.7"]),
    ("['10.0.0.1', '255.255.255.255', '::', 'ff00::1'].filter(x, ip(x).isGlobalUnicast())", ["10.0.0.1"]),
    ("['224.0.1.1', 'ff12::1', 'ff05::1'].filter(x, ip(x).isLinkLocalMulticast())", ["ff12::1"]),
    ("['0.0.0.9', '0.0.1.0', '::9'].filter(x, cidr('0.0.0.1/24').containsIP(x))", ["0.0.0.9"]),
    ("['10.0.0.0/8', '10.0.1.0/24'].filter(x, cidr('10.0.0.0/16').containsCIDR(x))", ["10.0.1.0/24"]),
    ("['v1.0.0', '1.0', '01.0.0', '1.0.0-01', '1.0.0\\n'].filter(x, isSemver(x))", []),
    ("['v1', '01.00.00-rc', '1.0-rc', '1+a', 'v'].filter(x, isSemver(x, true))", ["v1", "01.00.00-rc"]),
    (
        "['1.0.0-rc.9', '1.0.0-rc.10+a', '1.0.0'].map(x, semver(x).compareTo(semver('1.0.0-rc.10')))",
        [-1, 0, 1],
    ),
    (
        "cel.bind(v, semver('1.2.3+a'), [v.major(), v.minor(), v.patch(), v == semver('1.2.3')])",
        [1, 2, 3, True],
    ),
    (
        "yaml.decode('---\\na: &x {1: on}\\nb: {<<: *x, c: 4.0}')",
        {"a": {"1": True}, "b": {"1": True, "c": 4}},
    ),
    ("[yaml.decode(''), json.decode('[4.0, 1e30, \"\\\\ud800\"]')]", [None, [4, 1e30, "\ufffd"]]),
    ("yaml.encode({'b': ['on'], 'a': 'x\\ny'})", 'a: |-\n  x\n  y\nb:\n  - "on"\n'),
    ("yaml.decode(yaml.encode('a\\n---\\nb'))", "a\n---\nb"),
]


@pytest.mark.parametrize(("text", "result"), RESULTS)
def test_results(text, result):
    assert repr(value(text)) == repr(result)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("int(-9223372036854775808.0)", "integer overflow"),
        ("'%s %s'.format([1])", "more clauses than values"),
        ("'%d'.format(['1'])", "does not apply to (string)"),
        ("'%.101f'.format([1.0])", "precisions to 100"),
        ("'100%'.format([1])", "'format' knows"),
        ("cel.bind(x, {}.absent, x)", "no such key 'absent'"),
        ("cel.bind(x, x, 1)", "unknown variable 'x'"),
        ("cel.bind(x, 1)", "unknown function 'cel.bind' of 2 arguments"),
        ("yaml.parse('')", "unknown function 'yaml.parse' of 1 argument"),
        ("[1, 2.0].sort()", "items of one type"),
        ("{}.transformMap(k, k, 1)", "two different names"),
        ("semver('v1.33.1')", "semver(text, true)"),
        ("yaml.decode('a: 1\\n---\\nb: 2')", "line 2 of the text: it must be one document"),
        ("json.decode('NaN')", "invalid JSON"),
        ("json.encode({1: 2})", "the value to encode has a key that is not a string"),
        ("ip('::1')", "make text with string()"),
        ("'host:' + 6443", "host + string(port)"),
        ("cluster.name", "cluster has no field 'name'; it has metadata, spec"),
        ("cluster.metadata.labels.cilium-id", 'write ["cilium-id"]'),
        ("cluster.metadata.labels.?a-namespace.orValue('')", 'write [?"a-namespace"]'),
        ("cluster.metadata.labels.topology.kubernetes.io/zone", 'write ["topology.kubernetes.io/zone"]'),
        ("{'pool-1': 1}.pool-1", 'write ["pool-1"]'),
        ("has(cluster.metadata.labels.cilium-id)", 'write "my-key" in a'),
    ],
)
def test_a_fault_says_why_and_shows_the_cure(text, said):
    assert said in fault(text)


def test_a_subtraction_is_not_blamed_for_another_fault():
    assert fault("{'a': 1}.a-1 + {}.b").endswith("no such key 'b'")


@pytest.mark.parametrize(
    "form",
    [
        "X.merge({})",
        "{}.merge(X)",
        "yaml.encode(X)",
        "json.encode([X])",
        "'%s'.format([X])",
        "X.transformMap(k, v, v)",
        "X.transformList(k, v, v)",
        "[X, X].distinct().size()",
    ],
)
def test_what_takes_a_map_whole_heeds_its_refusals(form):
    text, partly, wholly, awaited = form.replace("X", "variables"), {"a": 1}, {"a": 1}, {"a": 1}
    cel.refuse(partly, {"b": "not b"})
    cel.refuse(wholly, {}, whole="not whole")
    cel.expect(awaited, {}, whole="not yet")
    assert value(text, variables=partly) == value(text, variables={"a": 1})
    assert fault(text, variables=wholly) == "not whole"
    with pytest.raises(cel.Awaited):
        value(text, variables=awaited)


def test_a_merged_map_still_refuses_and_awaits_fields():
    given = {}
    cel.refuse(given, {"a": "not a"})
    cel.expect(given, {"b": "no b yet"})
    assert fault("has(variables.merge({}).a)", variables=given) == "not a"
    assert fault("{}.merge(variables).b", variables=given) == "no b yet"
    assert value("variables.merge({'a': 1}).a", variables=given) == 1
