"""What no script can see, from the browser's own trees: closed shadow roots and generated text."""

from collections import defaultdict

from raq2sql.capture.worlds import Json, Session


async def has_shadow_roots(session: Session) -> bool:
    """A plain search enters shadow roots and XPath does not. Counting costs far less than the tree."""
    await session.send("DOM.enable")
    everywhere = await session.send("DOM.performSearch", query="")
    outside = await session.send("DOM.performSearch", query="/*/descendant-or-self::node()")
    await session.send("DOM.disable")
    return bool(everywhere["resultCount"] != outside["resultCount"])


async def closed_roots(session: Session, top_frame: str) -> dict[str, list[int]]:
    """The backend node ids of each frame's closed shadow roots."""
    # The nested form of the tree fails on deep pages.
    await session.send("DOM.enable")
    nodes = (await session.send("DOM.getFlattenedDocument", depth=-1, pierce=True))["nodes"]
    await session.send("DOM.disable")
    parents: dict[int, int | None] = {}
    frames: dict[int | None, str] = {None: top_frame}
    closed = []
    for node in nodes:
        parents[node["nodeId"]] = node.get("parentId")
        if "contentDocument" in node:
            frames[node["contentDocument"]["nodeId"]] = node["frameId"]
        for root in node.get("shadowRoots", ()):
            parents[root["nodeId"]] = node["nodeId"]
            if root["shadowRootType"] == "closed":
                closed.append(root)
    roots = defaultdict(list)
    for root in closed:
        above = root["nodeId"]
        while above not in frames:
            above = parents.get(above)
        roots[frames[above]].append(root["backendNodeId"])
    return roots


async def generated_text(session: Session, frame_id: str) -> dict[str, list[Json]]:
    """The text of each ::before and ::after with its rectangles, under "TAG SIDE" in document order."""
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
