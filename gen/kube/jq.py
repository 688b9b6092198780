"""Whether gojq, which KWOK embeds, would compile a query.

The bindings on PyPI wrap libjq, whose grammar and functions are not gojq's. Where gojq's releases differ,
this takes what any of them takes. It does not follow scopes or count arguments.
"""

import re
from collections.abc import Callable
from contextlib import suppress

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_TOKEN = (
    rf"(?:[ \t\r\n]|#[^\r\n]*)*(\$?{_NAME}(?:::{_NAME})*|[.@]{_NAME}"
    r"|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|\.\.|\?//|//=?|[-+*/%|=!<>]=|.|\Z)"
)
_STRING_TEXT = r'(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*'
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_ASSIGNMENTS = ("=", "|=", "+=", "-=", "*=", "/=", "%=", "//=")
_OTHER_OPERATORS = ("+", "-", "*", "/", "%", "and", "or", "//")
_BUILT_IN = """$ENV $__loc__ $__prog_args IN INDEX JOIN abs acos acosh add all any arrays ascii ascii_downcase
ascii_upcase asin asinh atan atan2 atanh booleans bsearch builtins capture cbrt ceil combinations contains
copysign cos cosh debug del delpaths drem empty endswith env erf erfc error exp exp10 exp2 explode expm1 fabs
false fdim finites first flatten floor fma fmax fmin fmod format frexp from_entries fromdate fromdateiso8601
fromjson fromstream gamma getpath gmtime group_by gsub halt halt_error has have_decnum have_literal_numbers
hypot implode in index indices infinite input input_filename input_line_number inputs inside isempty isfinite
isinfinite isnan isnormal iterables j0 j1 jn join keys keys_unsorted last ldexp leaf_paths length lgamma
limit localtime log log10 log1p log2 logb ltrim ltrimstr map map_values match max max_by min min_by mktime
modf modulemeta nan nearbyint nextafter nexttoward normals not now nth null nulls numbers objects path paths
pick pow pow10 range recurse remainder repeat reverse rindex rint round rtrim rtrimstr scalars scalb scalbln
scan select setpath significand sin sinh skip sort sort_by split splits sqrt startswith stderr strflocaltime
strftime strings strptime sub tan tanh test tgamma to_entries toarray toboolean todate todateiso8601 tojson
tonumber tostream tostring transpose trim trimstr true trunc truncate_stream type unique unique_by until
utf8bytelength values walk while with_entries y0 y1 yn"""
_KEYWORDS = ("and", "or", "as", "then", "elif", "else", "end", "catch")


def check_query(text: str) -> None:
    """Raises ValueError at the first fault."""
    with suppress(RecursionError):  # gojq has no such limit
        _Parser(text).program()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._token, self._start, self._end = text, "", 0, 0
        self._defined = set(_BUILT_IN.split())
        self._used: list[str] = []
        self._next()

    def program(self) -> None:
        if self._token in ("module", "import", "include"):
            return
        while self._token == "def":
            self._definition()
        if self._token:
            self._query()
        self._expect("")
        for name in self._used:
            if name not in self._defined and not name.startswith("_"):
                raise ValueError(f'{name} is not defined; a field is written .name, or .["a.b/c-d"]')

    def _next(self) -> str:
        token, found = self._token, re.compile(_TOKEN).match(self._text, self._end)
        assert found
        self._token, self._start, self._end = found[1], found.start(1), found.end()
        return token

    def _take(self, *tokens: str) -> bool:
        if is_next := self._token in tokens:
            self._next()
        return is_next

    def _fault(self) -> ValueError:
        if not self._token:
            return ValueError("it ends too early")
        return ValueError(f"jq does not expect {self._token[:20]} at its character {self._start + 1}")

    def _expect(self, *tokens: str) -> None:
        if not self._take(*tokens):
            raise self._fault()

    def _is(self, pattern: str) -> bool:
        return bool(re.match(pattern, self._token))

    def _declare(self, pattern: str) -> None:
        if not self._is(pattern):
            raise self._fault()
        name = self._next()
        self._defined |= {name, name.lstrip("$")}

    def _several(self, item: Callable[[], None], separator: str, closer: str) -> None:
        item()
        while self._take(separator):
            item()
        self._expect(closer)

    def _definition(self) -> None:
        self._expect("def")
        self._declare(_NAME)
        if self._take("("):
            self._several(lambda: self._declare(rf"\$?{_NAME}"), ";", ")")
        self._expect(":")
        self._query()
        self._expect(";")

    def _query(self, joints: tuple[str, ...] = ("|", ",")) -> None:
        while True:
            if self._token == "def":
                self._definition()
            elif self._take("label"):
                self._declare(rf"\${_NAME}")
                self._expect("|")
            else:
                self._expression()
                if self._take("as"):
                    self._patterns("|")
                elif not self._take(*joints):
                    return

    def _expression(self) -> None:
        """Precedence bears on the syntax only in that comparisons and assignments do not chain."""
        self._term()
        compares = assigns = False
        while self._token in (*_COMPARISONS, *_ASSIGNMENTS, *_OTHER_OPERATORS, "?//"):
            is_comparison, is_assignment = self._token in _COMPARISONS, self._token in _ASSIGNMENTS
            if (compares and is_comparison) or (assigns and is_assignment):
                raise self._fault()
            compares = is_comparison or (compares and self._token in ("+", "-", "*", "/", "%"))
            assigns = is_assignment or (assigns and not self._token.endswith("//"))
            self._next()
            self._term()

    def _term(self) -> None:
        self._primary()
        while True:
            if self._is(rf"\.{_NAME}|\?$"):
                self._next()
            elif self._take("["):
                self._index()
            elif self._take("."):
                if self._take("["):
                    self._index()
                else:
                    self._string()
            else:
                return

    def _primary(self) -> None:
        if self._token == '"':
            self._string()
        elif self._is(rf"\.$|@{_NAME}"):
            self._next()
            if self._token == '"':
                self._string()
        elif self._is(r"\.|[0-9]"):
            self._next()
        elif self._take("-", "+"):
            self._term()
        elif self._take("("):
            self._enclosed(")")
        elif self._take("["):
            if not self._take("]"):
                self._enclosed("]")
        elif self._take("{"):
            self._object()
        else:
            self._word()

    def _word(self) -> None:
        if self._take("if"):
            self._branches()
        elif self._take("try"):
            self._term()
            if self._take("catch"):
                self._term()
        elif self._take("reduce", "foreach"):
            self._expression()
            self._expect("as")
            self._patterns("(")
            self._several(self._query, ";", ")")
        elif self._take("break"):
            self._term()
        elif self._is(rf"\$?{_NAME}") and self._token not in _KEYWORDS:
            self._used.append(name := self._next())
            if name[0] != "$" and self._take("("):
                self._several(self._query, ";", ")")
        else:
            raise self._fault()

    def _enclosed(self, closer: str) -> None:
        self._query()
        self._expect(closer)

    def _branches(self) -> None:
        self._enclosed("then")
        self._query()
        if self._take("elif"):
            self._branches()
        elif self._take("else"):
            self._enclosed("end")
        else:
            self._expect("end")

    def _index(self) -> None:
        if self._take(":"):
            self._enclosed("]")
        elif not self._take("]"):
            self._query()
            if self._take(":") and self._token != "]":
                self._query()
            self._expect("]")

    def _key(self) -> None:
        if self._take("("):
            self._enclosed(")")
        elif self._is(rf"\$?{_NAME}"):
            self._next()
        else:
            if self._is("@"):
                self._next()
            self._string()

    def _object(self) -> None:
        while not self._take("}"):
            self._key()
            if self._take(":"):
                self._query(("|",))
            if self._token != "}":
                self._expect(",")

    def _patterns(self, closer: str) -> None:
        self._several(self._pattern, "?//", closer)

    def _pattern(self) -> None:
        if self._take("["):
            self._several(self._pattern, ",", "]")
        elif self._take("{"):
            self._several(self._field_pattern, ",", "}")
        else:
            self._declare(rf"\${_NAME}")

    def _field_pattern(self) -> None:
        self._defined.add(self._token)
        self._key()
        if self._take(":"):
            self._pattern()

    def _string(self) -> None:
        if self._token != '"':
            raise self._fault()
        while True:
            text = re.compile(_STRING_TEXT).match(self._text, self._end)
            assert text
            self._end = text.end()
            if not self._text.startswith("\\(", self._end):
                break
            self._end += 2
            self._next()
            self._query()
            if self._token != ")":
                raise self._fault()
        self._next()
        self._expect('"')
