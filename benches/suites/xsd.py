"""XSD: `audit` beside xmllint's streaming validator, both loading the schema once."""

from collections.abc import Iterator
from pathlib import Path

from harness import SCRATCH, Row, data, dtdsim, measure
from workloads import describe, documents

FAMILIES = {
    "alto": "alto-4-2.xsd",
    "bpmn": "BPMN20.xsd",
    "ubl-invoice": "maindoc/UBL-Invoice-2.1.xsd",
    "ooxml-sheet": "sml.xsd",
    "netex": "NeTEx_publication.xsd",
}
# xmllint's exit status when a document is invalid.
INVALID = 3


def schema_of(family: str) -> Path:
    return data(f"xsd-corpora/{family}/schema/{FAMILIES[family]}")


def beside_xmllint(family: str, name: str, files: list[Path], source: Path, runs: int) -> Iterator[Row]:
    schema, catalog = schema_of(family), data("xsd-corpora/alto/schema/catalog.xml")
    xmllint = ["env", f"XML_CATALOG_FILES={catalog}", "xmllint", "--sax", "--noout", "--nonet"]
    peer = measure([*xmllint, "--schema", schema, *files], runs, finding=INVALID)
    # `--top 0` leaves out the ranking of unusual documents, which the peer does not do.
    for options in (["--top", "0"], []):
        ours = dtdsim("audit", *options, "--catalog", catalog, "--schema", schema, source, runs=max(runs, 3))
        command = " ".join(["audit -j1", *options, "--schema", schema.name])
        remark = f"{peer.cpu / ours.cpu:.3g} times in processor seconds"
        yield Row(command, name, ours.wall, ours.megabytes, "xmllint --sax --schema", peer.wall, remark)


def sheet(megabytes: int) -> Path:
    """A made-up worksheet of numbers."""
    path = SCRATCH / f"sheet-{megabytes}.xml"
    if not path.exists():
        with path.open("w") as file:
            file.write('<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">')
            file.write("<sheetData>")
            row = 0
            for _ in range(megabytes):
                written = 0
                while written < 1_000_000:
                    row += 1
                    cells = (f'<c r="{column}{row}" s="1"><v>{row * 0.37}</v></c>' for column in "ABCDEFGH")
                    written += file.write(f'<row r="{row}" spans="1:8">{"".join(cells)}</row>')
            file.write("</sheetData></worksheet>")
    return path


def run() -> Iterator[Row]:
    for family in FAMILIES:
        folder = data(f"xsd-corpora/{family}/docs")
        name = f"{family}: {describe([folder])}"
        yield from beside_xmllint(
            family, name, documents(folder), folder, runs=1 if family == "netex" else 15
        )
    small = min(documents(data("xsd-corpora/netex/docs")), key=lambda path: path.stat().st_size)
    loading = dtdsim("audit", "--schema", schema_of("netex"), small, runs=5)
    command = "audit -j1 --schema NeTEx_publication.xsd"
    yield Row(command, "loading the schema, and one small file", loading.wall, loading.megabytes)
    for megabytes in (10, 1000):
        path = sheet(megabytes)
        yield from beside_xmllint("ooxml-sheet", f"a made-up sheet of {megabytes} MB", [path], path, runs=1)
