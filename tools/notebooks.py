"""Write the editions of notebooks, or a reader's working copy: ``python -m tools.notebooks``."""

import argparse
import os
import shutil
from pathlib import Path

from book._ext.bookext.cache import execute_pages, read_cell_timeout, select_cache
from book._ext.bookext.contents import read_pages
from book._ext.bookext.editions import collect_setup_cells, write_editions
from book._ext.bookext.generated import write_pages
from book._ext.page_calls import KERNEL_ENVIRONMENT, append_final_cell

ROOT = Path(__file__).parents[1]
OUTPUT_DIRECTORY = ROOT / "_build" / "notebooks"


def export_editions() -> None:
    """Write both editions. The chapters are executed first, unless a build has cached them."""
    print("Computing the exercises' expected values. The first time, this takes a few minutes.")
    os.environ.update(KERNEL_ENVIRONMENT)
    texts = {ROOT / f"book/{p.name}.md": append_final_cell(p.text) for p in read_pages(ROOT)}
    executed = execute_pages(texts, select_cache(ROOT / "_build"), read_cell_timeout(ROOT))
    write_editions(ROOT, OUTPUT_DIRECTORY, collect_setup_cells(executed))


def fill_working_copy(directory: Path) -> None:
    """Add the full edition's notebooks that ``directory`` lacks, and replace none."""
    names = [f"{page.name}.ipynb" for page in read_pages(ROOT)]
    if missing := [name for name in names if not (directory / name).exists()]:
        export_editions()
    for name in missing:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(OUTPUT_DIRECTORY / "full" / name, directory / name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--working-copy", type=Path, help="the directory of your own notebooks")
    working_copy = parser.parse_args().working_copy
    write_pages(ROOT)
    if working_copy:
        fill_working_copy(working_copy)
        print(f"Your notebooks are in {working_copy}. Delete one to get it afresh.")
    else:
        export_editions()
        print(f"The student and full editions are in {OUTPUT_DIRECTORY}, as directories and zips.")
