"""Write terms and equations as plain text, LaTeX or HTML. Users' names stay text in each."""

import html
import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from pdesift.core.parsing import split_outside_brackets
from pdesift.core.result import Equation
from pdesift.core.terms import Factor, Group, Sum, Term, Variable, write_sum
from pdesift.report.printable import printable
from pdesift.report.short_form import Entry, entries

DIGITS = 5
GREEK = re.compile(
    "alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|kappa|[lL]ambda|mu|nu|[xX]i|rho"
    "|[sS]igma|tau|[pP]hi|chi|[pP]si|[oO]mega"
)
# As names these are no Greek letters: `pi` is a number, and the others are rare.
_RARE_GREEK = ("pi", "Pi", "iota", "upsilon", "Upsilon")
_LATEX_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0307\u0308",
        ("grave", "acute", "hat", "tilde", "bar", "dot", "ddot"),
        strict=True,
    )
)
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{} "}
    | {"\\": r"\backslash{}", "^": r"\hat{\ }", "~": r"\sim{}"}
)
_TOKEN = re.compile(
    r"(?:\*\*|\^)\s*(?P<power>[0-9]+(?:\.[0-9]+)?)(?![\w.])"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<operator>\*\*|[-+*/^() ])|\w+|.",
    re.DOTALL,
)
_SIGN = re.compile(r"(?<![0-9.][eE])[-+]")


def number(value: complex, digits: int = DIGITS) -> str:
    """In Python's notation. The parts of a complex number end at the same decimal place."""
    real, imag = value.real, value.imag
    if imag and np.isfinite(value):
        places = digits - 1 - math.floor(math.log10(abs(value)))
        real, imag = round(real, places), round(imag, places)
    if not imag:
        return f"{real:.{digits}g}"
    return f"({real:.{digits}g}{imag:+.{digits}g}j)" if real else f"{imag:.{digits}g}j"


@dataclass(frozen=True)
class Notation:
    """The marks of one output language. Strings with `{}` are filled by `str.format`."""

    name: Callable[[str], str]
    subscript: str
    power: str
    times: str
    minus: str
    imaginary: str
    exponent: str
    function: Callable[[str, str], str]

    def number(self, value: complex, digits: int = DIGITS) -> str:
        text = number(value, digits)
        text = re.sub(r"e([-+]\d+)", lambda match: self.exponent.format(int(match[1])), text)
        return text.replace("j", self.imaginary).replace("-", self.minus)

    def factor(self, factor: Factor) -> str:
        if not isinstance(factor, Variable):
            if power := factor.as_power():
                base, plain = self.sum(power[0]), write_sum(power[0]).isidentifier()
                return (base if plain else f"({base})") + self.power.format(self.number(power[1]))
            inner = self.sum(factor.argument)
            return self.function(factor.name, inner) if factor.name else f"({inner})"
        if not factor.derivative:
            return self.name(factor.name)
        joint = "" if all(len(dim) == 1 for dim in factor.derivative) else self.name("_")
        axes = joint.join(map(self.name, factor.derivative))
        return self.name(factor.name) + self.subscript.format(axes)

    def term(self, term: Term | Group) -> str:
        if isinstance(term, Group):
            return self._group(term)
        above = self.times.join(self._power(f, p) for f, p in term.powers if p > 0)
        return "/".join([above or "1", *(self._power(f, -p) for f, p in term.powers if p < 0)])

    def _group(self, group: Group) -> str:
        """As it was written. All but numbers and operators is set as a name, so it stays text."""
        stems = {"d", *(v.name for term, _ in group.parts for v in term.variables)}

        def written(token: re.Match[str]) -> str:
            if token["power"]:
                return self.power.format(token["power"])
            if token["number"]:
                return self.number(float(token["number"]))
            if token["operator"]:
                return {"*": self.times, "-": self.minus, "^": "**"}.get(token[0], token[0])
            for stem in sorted(stems, key=len, reverse=True) if token[0] not in stems else ():
                if axes := re.fullmatch(rf"{re.escape(stem)}_(\w+)", token[0]):
                    return self.factor(Variable(stem)) + self.subscript.format(self.name(axes[1]))
            return self.name(token[0])

        return _TOKEN.sub(written, group.text)

    def _power(self, factor: Factor, power: int) -> str:
        text = self.factor(factor)
        if power == 1:
            return text
        nested = not isinstance(factor, Variable) and factor.as_power()
        return (f"({text})" if nested else text) + self.power.format(power)

    def sum(self, terms: Sum) -> str:
        ones: dict[complex, str] = {1: "", -1: self.minus}
        return self._joined(
            ones[c] + self.term(term) if c in ones else self._scaled(self.number(c), term)
            for term, c in terms.items()
        )

    def equation(self, equation: Equation) -> str:
        """In its shorter form, without its minor terms."""
        return f"{self.factor(equation.lhs)} = {self.right_side(equation)}"

    def right_side(self, equation: Equation, minor: bool = False) -> str:
        """Varying coefficients appear as c_1(x), c_2(x), ... by their place among all terms."""
        return self._joined(
            self._scaled(self.coefficient(entry, equation.grid), entry.term)
            for entry in entries(equation)
            if entry.minor == minor
        )

    def _scaled(self, coefficient: str, term: Term | Group) -> str:
        if isinstance(term, Group):
            is_sum = len(split_outside_brackets(term.text, _SIGN)) > 1
            return coefficient + self.times + ("({})" if is_sum else "{}").format(self.term(term))
        if any(power > 0 for _, power in term.powers):
            return coefficient + self.times + self.term(term)
        return coefficient + self.term(term).removeprefix("1")

    def _joined(self, parts: Iterable[str]) -> str:
        text = ""
        for part in parts:
            sign = self.minus if part.startswith(self.minus) else "+"
            text += f" {sign} {part.removeprefix(self.minus)}" if text else part
        return text or "0"

    def coefficient(self, entry: Entry, along: Iterable[str]) -> str:
        if np.ndim(entry.coefficient):
            arguments = ", ".join(map(self.name, along))
            return f"{self.name('c')}{self.subscript.format(entry.number)}({arguments})"
        return self.number(complex(entry.coefficient))


def _latex_name(name: str) -> str:
    """In ASCII and LaTeX's own commands, so that pdflatex needs no package for it."""
    name = unicodedata.normalize("NFKC", name)
    if GREEK.fullmatch(name):
        return f"{{\\{name}}}"
    text = "".join(map(_latex_character, printable(name)))
    return (
        text
        if len(name) == 1 and (name.isascii() and name.isalpha() or _greek(name))
        else f"\\mathrm{{{text}}}"
    )


def _greek(character: str) -> str | None:
    """The command for a Greek letter, where LaTeX has one."""
    match = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
    if not match:
        return None
    word = match[2].replace("LAMDA", "LAMBDA")
    word = word.lower() if match[1] == "SMALL" else word.title()
    return word if GREEK.fullmatch(word) or word in _RARE_GREEK else None


def _latex_character(character: str) -> str:
    if character.isascii():
        return character.translate(_LATEX_ESCAPES)
    if word := _greek(character):
        return f"{{\\{word}}}"
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(accents) == 1 and accents[0] in _LATEX_ACCENTS:
        return f"\\{_LATEX_ACCENTS[accents[0]]}{{{letter}}}"
    return r"{}^\circ " if character == "°" else f"[U{ord(character):04X}]"


def _latex_function(name: str, argument: str) -> str:
    special = {"abs": "|{}|", "conj": r"\overline{{{}}}", "sqrt": r"\sqrt{{{}}}"}
    return special.get(name, f"\\{name}({{}})").format(argument)


TEXT = Notation(
    name=printable,
    subscript="_{}",
    power="**{}",
    times="*",
    minus="-",
    imaginary="j",
    exponent="e{}",
    function="{}({})".format,
)
LATEX = Notation(
    name=_latex_name,
    subscript="_{{{}}}",
    power="^{{{}}}",
    times=r"\,",
    minus="-",
    imaginary="i",
    exponent=r"\times 10^{{{}}}",
    function=_latex_function,
)
HTML = Notation(
    name=lambda name: f"<i>{html.escape(printable(name))}</i>",
    subscript="<sub>{}</sub>",
    power="<sup>{}</sup>",
    times="\N{NARROW NO-BREAK SPACE}",
    minus="\N{MINUS SIGN}",
    imaginary="i",
    exponent="\N{MULTIPLICATION SIGN}10<sup>{}</sup>",
    function=lambda name, argument: f"|{argument}|" if name == "abs" else f"{name}({argument})",
)
