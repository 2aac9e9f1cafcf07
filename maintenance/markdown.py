"""Generated Markdown. The passage NAME stands between <!-- NAME --> and <!-- /NAME -->."""

import re

import pandas as pd

MARKED = re.compile(r"(?s)(<!-- (\w+) -->).*?(<!-- /\2 -->)")


def filled(page: str, texts: dict[str, str]) -> str:
    """Return a page with each marked passage as it is in ``texts``."""
    return MARKED.sub(lambda mark: mark[1] + texts[mark[2]] + mark[3], page)


def table(rows: pd.DataFrame) -> str:
    """Return a table that can stand between two marks."""
    lines = [rows.columns, ["---"] * rows.shape[1], *rows.astype(str).to_numpy()]
    cells = [[cell.replace("|", r"\|") for cell in line] for line in lines]
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in cells) + "\n\n"
