"""What no script can see, from the browser's own trees: closed shadow roots and generated text."""

from collections import defaultdict

from raq2sql.capture.worlds import Json, Session

_LEVELS_AT_ONCE = 64  # DevTools can't send a message that is nested much deeper


async def has_shadow_roots(session: Session) -> bool:
    """A plain search enters shadow roots and XPath does not. Counting costs far less than the tree."""
    await session.send("DOM.enable")
    everywhere = await session.send("DOM.performSearch", query="")
    outside = await session.send("DOM.performSearch", query="/*/descendant-or-self::node()")
    await session.send("DOM.disable")
    return bool(everywhere["resultCount"] != outside["resultCount"])


async def closed_roots(session: Session, top_frame: str) -> dict[str, list[int]]:
    """The backend node ids of each frame's closed shadow roots."""
    document = (await session.send("DOM.getDocument", depth=0))["root"]
    await session.send("DOM.disable")
    roots = defaultdict(list)
    waiting = [(document, top_frame)]
    while waiting:
        node, frame = waiting.pop()
        if node.get("shadowRootType") == "user-agent":
            continue
        if node.get("childNodeCount") and "children" not in node:
            asked = {"backendNodeId": node["backendNodeId"], "depth": _LEVELS_AT_ONCE, "pierce": True}
            node = node | (await session.send("DOM.describeNode", **asked))["node"]
        if node.get("shadowRootType") == "closed":
            roots[frame].append(node["backendNodeId"])
        waiting += [(child, frame) for child in (*node.get("children", ()), *node.get("shadowRoots", ()))]
        if "contentDocument" in node:
            waiting.append((node["contentDocument"], node["frameId"]))
    return roots


async def generated_text(session: Session, frame_id: str) -> dict[str, list[Json]]:
    """The text of each ::before, ::after and ::marker, with its rectangles, under "TAG SIDE"."""
    snapshot = await session.send("DOMSnapshot.captureSnapshot", computedStyles=[])
    strings = snapshot["strings"]
    found: dict[str, list[Json]] = defaultdict(list)
    for document in snapshot["documents"]:
        if strings[document["frameId"]] != frame_id:
            continue
        nodes, layout, boxes = document["nodes"], document["layout"], document["textBoxes"]
        sides = dict(zip(nodes["pseudoType"]["index"], nodes["pseudoType"]["value"], strict=True))
        bounds = dict(zip(reversed(layout["nodeIndex"]), reversed(layout["bounds"]), strict=True))
        fragments = defaultdict(list)
        for index, rect in zip(boxes["layoutIndex"], boxes["bounds"], strict=True):
            fragments[index].append(rect)
        pieces = defaultdict(list)
        for index, (node, text) in enumerate(zip(layout["nodeIndex"], layout["text"], strict=True)):
            if node in sides and text >= 0:
                pieces[node].append((strings[text].encode(errors="replace").decode(), fragments[index]))
        for node, texts in pieces.items():
            host = nodes["parentIndex"][node]
            key = f"{strings[nodes['nodeName'][host]].lower()} {strings[sides[node]]}"
            found[key].append({"bounds": bounds.get(host), "pieces": texts})
    return found
