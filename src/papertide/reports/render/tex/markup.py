"""A formula as HTML. Only listed elements and attributes reach a page, and no styles."""

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement

from markupsafe import Markup

from papertide.parsing.latex.vocabulary import name_set
from papertide.reports.render.tex.mathml import typeset

_ELEMENTS = name_set(
    "math menclose mfrac mi mmultiscripts mn mo mover mphantom mprescripts mroot mrow mspace msqrt"
    " mstyle msub msubsup msup mtable mtd mtext mtr munder munderover b i code span"
)
_ATTRIBUTES = name_set(
    "accent accentunder display displaystyle form linethickness lspace mathvariant maxsize minsize"
    " movablelimits notation rspace scriptlevel stretchy symmetric title width"
)
# The pages allow no inline styles, so those that carry meaning become classes.
_CLASSES = {
    "text-align:right": "right",
    "text-align:left": "left",
    "padding-left:1em": "apart",
    "padding-left:0.": "after-space",
    "padding-right:0.": "before-space",
    "border-top": "under-rule",
    "border-left": "after-rule",
    "border-right": "before-rule",
    "number": "number",
}
_BREAKS_AFTER = frozenset("=<>≤≥≈∼≡∈⊂⊆→⟶↦⇒+,;")
_LONGEST_UNBROKEN = 20
_LONGEST_RELATION = 2


@lru_cache(maxsize=5_000)
def formula_html(latex: str, display: bool = False, numbers: tuple[str, ...] = ()) -> Markup:
    """`numbers` has the number of each row of a display, or an empty string."""
    tree, is_exact = typeset(latex, display)
    tree = deepcopy(tree)
    if not is_exact:
        tree.set("title", "This may differ from the paper: its LaTeX was not all understood.")
    rows = list(tree[0]) if len(tree) == 1 and tree[0].tag == "mtable" else []
    _align(rows)
    if not display:
        return Markup("<wbr>").join(map(_safe_markup, _breakable(tree)))
    printed = [f"({number})" for number in numbers if number]
    if len(printed) > 1 and len(rows) >= len(numbers):
        _number_rows(rows, numbers)
        return Markup('<span class="display rows">{}</span>').format(_safe_markup(tree))
    number = Markup('<span class="number">{}</span>').format(" ".join(printed)) if printed else ""
    return Markup('<span class="display">{}{}</span>').format(_safe_markup(tree), number)


def _breakable(tree: Element) -> list[Element]:
    """Browsers break no formula, so a long one is cut after its relations, as TeX may do."""
    if len("".join(tree.itertext())) <= _LONGEST_UNBROKEN:
        return [tree]
    parts = [Element("math", tree.attrib)]
    for child in tree:
        parts[-1].append(child)
        if child.tag == "mo" and child.text in _BREAKS_AFTER and child is not tree[-1]:
            SubElement(parts[-1], "mrow")  # Or the sign would be spaced as one that ends a formula.
            parts.append(Element("math", tree.attrib))
    return parts


def _align(rows: Sequence[Element]) -> None:
    """`gather` and `eqnarray` are stored as `aligned`, but their columns give them away."""
    width = max(map(len, rows), default=0)
    signs = ("".join(row[1].itertext()) for row in rows if len(row) > 1)
    if width == 1:
        for row in rows:
            row[0].attrib.pop("style", None)
    elif width == 3 and max(map(len, signs)) <= _LONGEST_RELATION:
        for cell in (cell for row in rows for cell in row[2:]):
            cell.set("style", "text-align:left")


def _number_rows(rows: Sequence[Element], numbers: Sequence[str]) -> None:
    """Wide cells on both sides centre the rows, and push the numbers to the margin."""
    width = max(map(len, rows))
    for row, number in zip(rows, [*numbers, *[""] * len(rows)], strict=False):
        row.extend([Element("mtd") for _ in range(width - len(row))])
        row.insert(0, Element("mtd", style="number"))
        SubElement(SubElement(row, "mtd", style="number"), "mtext").text = number and f"({number})"


def _safe_markup(element: Element) -> Markup:
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = {name: value for name, value in element.items() if name in _ATTRIBUTES}
    style = element.get("style", "").replace(" ", "")
    if classes := [name for declaration, name in _CLASSES.items() if declaration in style]:
        attributes["class"] = " ".join(classes)
    listed = Markup().join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    inside = Markup().join([element.text or "", *map(_safe_markup, element)])
    return Markup("<{0}{1}>{2}</{0}>").format(tag, listed, inside)
