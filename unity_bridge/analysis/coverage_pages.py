"""Coverage as a folder of the viewer's pages, with an index."""

from collections import Counter
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING
from urllib.parse import quote

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.views.drawing.static_files import static
from unity_bridge.views.drawing.text import markup
from unity_bridge.views.stamps import source_id, stamp_in, stamped

if TYPE_CHECKING:
    from unity_bridge.analysis.coverage_report import AssetCoverage, Coverage


def save(coverage: "Coverage", folder: Path) -> Path:
    index, pages = folder / "index.html", _page_names(coverage.assets)
    for path in (index, *(folder / name for name in pages)):
        if (old := files.existing_bytes(path)) and not ((stamp := stamp_in(old)) and stamp.is_intact):
            raise BridgeError(
                "a file that unity-bridge did not write, or that was edited since, is there; nothing was written",
                path=path,
                help="choose another folder",
            )
    with files.os_errors(folder, "make the folder"):
        folder.mkdir(parents=True, exist_ok=True)
    for name, asset in pages.items():
        asset.view().save(folder / name)
    text = Template(static("index.html")).substitute(
        style=static("page.css"),
        summary=coverage.summary,
        rows="\n".join(map(_row, pages, pages.values())),
        remarks="\n".join(
            f"<p>{markup(remark)}</p>" for remark in (*map(str, coverage.errors), *coverage.problems, *coverage.notes)
        ),
    )
    files.write_bytes(index, stamped(text.encode(), source_id(None, index), "html"))
    return index


def _page_names(assets: "list[AssetCoverage]") -> "dict[str, AssetCoverage]":
    """A file name for each asset's page. Names that are equal but for their case get a number."""
    met, pages = Counter(["index"]), {}
    for asset in assets:
        name = asset.path.name if asset.path else asset.system
        met[key := files.portable(name).lower()] += 1
        pages[f"{name}.html" if met[key] == 1 else f"{name}.{met[key]}.html"] = asset
    return pages


def _row(page: str, asset: "AssetCoverage") -> str:
    link = f'<a href="{quote(page, errors="surrogateescape")}">{markup(asset.name)}</a>'
    bar = f'<progress max="100" value="{asset.percent}" aria-label="Covered"></progress>'
    remark = "" if asset.was_run else "never run"
    cells = link, f"{asset.covered} of {asset.total}", f"{asset.percent:.1f}%", bar, remark
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
