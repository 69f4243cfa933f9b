"""Python's standard library in the interpreter, held against the CPython that runs the tests."""

import json

import pytest
from support.code_calls import effect

from twincast import interpreters

# By the modules to import. Each uses something that the module loads only when it is needed.
EXPRESSIONS = {
    "ast": "ast.literal_eval('[1, {2: 3}]'), ast.unparse(ast.parse('a  +(b)'))",
    "base64": "base64.b85encode(b'abc').decode(), base64.urlsafe_b64decode('-_8=').hex()",
    "bisect, heapq": "bisect.bisect([1, 3, 5], 4), heapq.nlargest(2, [3, 9, 1])",
    "calendar": "calendar.month(2024, 2), calendar.day_name[0]",
    "codecs": "[codecs.encode('한', c).hex() for c in ('utf-16', 'euc-kr', 'cp949', 'idna')], "
    "['中'.encode(c).hex() for c in ('gbk', 'big5', 'shift_jis', 'iso2022_jp', 'utf-32')], "
    "b'\\x80'.decode('cp1252'), codecs.encode('abc', 'rot13')",
    "collections": "collections.Counter('abb').most_common(), collections.namedtuple('P', 'x')(1)",
    "copy, operator": "copy.deepcopy([[1]]), operator.itemgetter(1)('ab')",
    "csv, io": "list(csv.DictReader(io.StringIO('a,b\\n1,\"2,3\"'))), "
    "csv.Sniffer().sniff('a;b\\n1;2').delimiter",
    "dataclasses": "dataclasses.asdict(dataclasses.make_dataclass('P', [('x', int)])(1))",
    "datetime": "datetime.datetime.strptime('5 Mar 2024 +0900', '%d %b %Y %z')"
    ".strftime('%A %j %z')",
    "decimal": "str(decimal.Decimal(1) / 7), "
    "str(decimal.Decimal('2.675').quantize(decimal.Decimal('.01')))",
    "difflib": "list(difflib.unified_diff(['a'], ['b'])), "
    "difflib.get_close_matches('apel', ['apple'])",
    "email.utils": "email.message_from_string('To: a@b.c\\n\\nHi')['To'], "
    "email.utils.parseaddr('A <a@b.c>')",
    "enum": "enum.Enum('Colour', 'RED GREEN').GREEN.value",
    "fractions": "str(fractions.Fraction('0.75') + fractions.Fraction(1, 3))",
    "functools, itertools": "functools.reduce(max, itertools.chain([1], [2])), "
    "functools.singledispatch(str)(1)",
    "gzip, zlib": "gzip.decompress(gzip.compress(b'abc')).decode(), zlib.crc32(b'abc')",
    "hashlib": "[hashlib.new(name, b'a').hexdigest() for name in "
    "('md5', 'sha1', 'sha256', 'sha512', 'sha3_256', 'blake2b', 'blake2s')]",
    "hmac": "hmac.new(b'k', b'm', 'sha256').hexdigest(), hmac.digest(b'k', b'm', 'sha1').hex()",
    "html.parser": "html.unescape('&eacute;&#x41;'), html.parser.HTMLParser().feed('<p>a</p>')",
    "ipaddress": "ipaddress.ip_address('10.0.0.1').is_private",
    "json": "json.dumps({'a': [1.5, None]}, indent=2), json.loads('\"\\\\ud83d\\\\ude00\"')",
    "logging": "logging.Formatter('%(levelname)s %(message)s').format("
    "logging.makeLogRecord({'msg': 'a %d', 'args': (1,), 'levelname': 'INFO'}))",
    "math": "math.isqrt(10 ** 40), math.comb(50, 25), math.fsum([0.1] * 10), "
    "7 ** 20000 // 7 ** 19999",
    "pathlib, posixpath": "pathlib.PurePosixPath('a/b.txt').suffix, posixpath.normpath('a/../b')",
    "os.path": "os.path.splitext('a.tar.gz'), os.path.exists('/no such file')",
    "pickle, pprint": "pprint.pformat(pickle.loads(pickle.dumps({'a': (1, 2)})))",
    "random": "random.Random(7).random(), random.Random('a').sample(range(100), 3)",
    "re": "re.findall(r'(?i)\\w+', 'Ünï 한글'), re.sub(r'\\N{EM DASH}', '-', 'a—b')",
    "sqlite3": "sqlite3.connect(':memory:').execute('select 1 + 1').fetchall()",
    "statistics": "statistics.stdev([1, 2, 4]), statistics.median([3, 1]), statistics.mode('abb')",
    "string, textwrap": "string.Template('$a').substitute(a=1), textwrap.fill('aa bb cc', 5)",
    "struct": "struct.pack('>Hd', 1, 0.1).hex()",
    "time": "time.strftime('%c', time.gmtime(0)), time.strptime('2024', '%Y')[:]",
    "tomllib": "tomllib.loads('[a]\\nb = 1')",
    "traceback": "traceback.format_exception(ValueError('a'))",
    "typing": "list(typing.get_type_hints(typing.NamedTuple('P', [('x', 'int')])))",
    "unicodedata": "unicodedata.normalize('NFKD', '한ﬁ'), unicodedata.name('한')",
    "urllib.parse": "urllib.parse.urlsplit('//[::1]:8/한?a').port, "
    "urllib.parse.urlencode({'a': '한 b'})",
    "uuid": "str(uuid.uuid5(uuid.NAMESPACE_DNS, 'a')), uuid.uuid4().version",
    "xml.dom.minidom": "xml.dom.minidom.parseString('<a><b/></a>').toprettyxml()",
    "xml.etree.ElementTree as ET": "ET.fromstring('<a><b c=\"1\">한</b></a>').find('b[@c]').text, "
    "ET.tostring(ET.Element('a')).decode()",
    "xml.sax.saxutils": "xml.sax.saxutils.escape('<&>')",
}


@pytest.mark.parametrize("modules", EXPRESSIONS)
def test_a_module_gives_what_it_gives_in_cpython(driver, modules):
    source = f"import {modules}\ndef main(): return {EXPRESSIONS[modules]}"
    native = {}
    exec(source, native)
    assert driver.call(effect("python", source)) == {
        "value": json.loads(json.dumps(native["main"]()))
    }


def test_every_module_that_is_offered_can_be_imported(driver):
    source = """
import importlib, sys
def main(names):
    held = [name for finder in sys.meta_path for name in getattr(finder, "code", ())]
    return len([importlib.import_module(name) for name in [*names, *held]])
"""
    names = interpreters.modules()
    assert driver.call(effect("python", source, {"names": names}))["value"] > 2 * len(names)


def test_a_traceback_shows_the_source(driver):
    source = """
import traceback
def main():
    try: {}["key"]
    except KeyError: return traceback.format_exc()
"""
    shown = driver.call(effect("python", source))["value"]
    assert 'line 4, in main\n    try: {}["key"]\n' in shown
