"""Tables as LaTeX, for `\\input` in a document that loads booktabs and longtable."""

from collections.abc import Sequence

import pandas as pd

from emofuse.report.display import for_display

ESCAPES = str.maketrans(
    {character: rf"\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
    # At the start of a row, these two would be read as part of the line break before it.
    | {"[": "{[}", "*": "{*}"}
)


def latex_table(table: pd.DataFrame, title: str) -> str:
    shown = for_display(table)
    alignment = "".join("r" if numeric else "l" for numeric in shown.numeric)
    return "\n".join(
        [
            rf"\begin{{longtable}}{{{alignment}}}",
            rf"\caption{{{' '.join([f'{title}.', *shown.notes]).translate(ESCAPES)}}} \\",
            r"\toprule",
            _row(shown.headings),
            r"\midrule",
            r"\endhead",
            *map(_row, shown.rows),
            r"\bottomrule",
            "\\end{longtable}\n",
        ]
    )


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cell.translate(ESCAPES) for cell in cells) + r" \\"
