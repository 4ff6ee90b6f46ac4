"""Validates documents with libxml2, loading each DTD once.

Prints the processor seconds that it took, without Python's start, and the number of invalid documents.
"""

import importlib
import sys
import time
from typing import Any

# It is installed only in the peer's own environment.
etree = importlib.import_module("lxml.etree")


def load(file: str) -> Any:
    """The DTD that the document `file` names, found by its path or through XML_CATALOG_FILES."""
    parser = etree.XMLParser(load_dtd=True, resolve_entities=True, huge_tree=True)
    return etree.parse(file, parser).docinfo.externalDTD


def main() -> None:
    start = time.process_time()
    parser = etree.XMLParser(load_dtd=False, resolve_entities=False)
    dtds: dict[str, Any] = {}
    invalid = 0
    for file in sys.argv[1:]:
        document = etree.parse(file, parser)
        info = document.docinfo
        name = info.public_id or info.system_url
        if name and name not in dtds:
            dtds[name] = load(file)
        invalid += not (dtds[name] if name else info.internalDTD).validate(document)
    print(time.process_time() - start, invalid)


if __name__ == "__main__":
    main()
