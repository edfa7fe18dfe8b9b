"""Write terms and equations as plain text, LaTeX or HTML. Users' names stay text in each."""

import html
import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pdesift.core.result import Coefficient, Equation
from pdesift.core.terms import Factor, Term, Variable
from pdesift.report.printable import printable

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
            scale = {1.0: "", -1.0: self.minus}.get(
                factor.scale, self.number(factor.scale) + self.times
            )
            return self.function(factor.name, scale + self.term(factor.argument))
        if not factor.derivative:
            return self.name(factor.name)
        joint = "" if all(len(dim) == 1 for dim in factor.derivative) else self.name("_")
        axes = joint.join(map(self.name, factor.derivative))
        return self.name(factor.name) + self.subscript.format(axes)

    def term(self, term: Term) -> str:
        parts = (self.factor(f) + (self.power.format(p) if p != 1 else "") for f, p in term.powers)
        return self.times.join(parts) or "1"

    def equation(self, equation: Equation) -> str:
        """Varying coefficients appear as c_1(x), c_2(x), ... in the order of the terms."""
        right = ""
        for index, (term, value) in enumerate(equation.coefficients.items(), 1):
            text = self.coefficient(value, index, equation.varies_along)
            negative = text.startswith(self.minus)
            if right:
                text = f" {self.minus if negative else '+'} {text.removeprefix(self.minus)}"
            right += text + (self.times + self.term(term) if term.powers else "")
        return f"{self.factor(equation.lhs)} = {right or 0}"

    def coefficient(self, value: Coefficient, index: int, along: str | None) -> str:
        if np.ndim(value):
            return f"{self.name('c')}{self.subscript.format(index)}({self.name(along or '')})"
        return self.number(complex(value))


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
