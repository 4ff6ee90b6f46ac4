"""TEDS as it is defined: lxml's parser, and Zhang and Shasha's programme in full."""

from lxml import etree
from rapidfuzz.distance import Levenshtein


def table_in(html, unwrap):
    page = etree.fromstring(html.encode(), etree.HTMLParser(remove_comments=True, encoding="utf-8"))
    table = None if page is None else page.find("body/table")
    if table is not None:
        etree.strip_tags(table, *unwrap)
    return table


def content(element):
    tokens = list(element.text or "")
    for child in element:
        tokens += [f"<{child.tag}>", *content(child)]
        tokens += [f"</{child.tag}>"] if child.tag != "unk" else []
        tokens += list(child.tail or "") if child.tag != "td" else []
    return tokens


def postorder(element, structure_only, nodes):
    """Adds each node as its kind, its tokens and the place of its leftmost leaf."""
    first = len(nodes)
    if element.tag == "td":
        kind = ("td", int(element.get("colspan", 1)), int(element.get("rowspan", 1)))
        nodes.append((kind, [] if structure_only else content(element), first))
    else:
        for child in element:
            postorder(child, structure_only, nodes)
        nodes.append((element.tag, [], first))
    return nodes


def distance(a, b):
    def keyroots(nodes):
        return sorted({first: place for place, (_, _, first) in enumerate(nodes)}.values())

    trees = {}
    for k, m in ((k, m) for k in keyroots(a) for m in keyroots(b)):
        top, left = a[k][2], b[m][2]
        forests = [list(range(m - left + 2))]
        for i in range(top, k + 1):
            above, row = forests[-1], [i - top + 1]
            for j in range(left, m + 1):
                (kind, tokens, first), (other_kind, other_tokens, other_first) = a[i], b[j]
                skipping = min(above[j - left + 1], row[-1]) + 1
                if (first, other_first) == (top, left):
                    cost = Levenshtein.normalized_distance(tokens, other_tokens) if kind == other_kind else 1
                    trees[i, j] = min(skipping, above[j - left] + cost)
                    row.append(trees[i, j])
                else:
                    row.append(min(skipping, forests[first - top][other_first - left] + trees[i, j]))
            forests.append(row)
    return trees[len(a) - 1, len(b) - 1]


def teds(predicted, truth, structure_only=False, unwrap=()):
    tables = [table_in(html, unwrap) for html in (predicted, truth)]
    if None in tables:
        return 0.0
    try:
        a, b = (postorder(table, structure_only, []) for table in tables)
    except ValueError:
        return 0.0
    return 1 - distance(a, b) / max(1, *(len(table.xpath(".//*")) for table in tables))
