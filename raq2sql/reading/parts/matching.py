"""Find the boxes that hold a list's rows in every part, by going down to where the parts' texts differ."""

from raq2sql.reading.parts.boxes import Box, Part

_MOST_LEFT_OUT = 0.3  # the share of a box's new text that may stand beside its lists, as an advert does


def find_holders(parts: list[Part]) -> list[list[Box]]:
    """For each list, its holder in the first part and in each other that has one."""
    found: list[list[Box]] = []
    waiting = [[Box(part, 0) for part in parts]]
    while waiting:
        boxes = waiting.pop()
        if inner := _inner_holders(boxes):
            waiting += inner
        else:
            found.append(boxes)
    return found


def _inner_holders(boxes: list[Box]) -> list[list[Box]]:
    """The children to look into instead. Where that would leave out new text that matters, there are none."""
    if any(box.is_list for box in boxes):
        return []
    fullest = max(boxes, key=lambda box: (box.has_list(), box.new_letters))
    new = [child for child in fullest.children if child.new_letters]
    lists = [child for child in new if child.has_list()]
    models = lists or sorted(new, key=lambda child: (child.is_furniture, -child.new_letters))[:1]
    if not lists and any(model.is_one_line or model.tag in ("tr", "li") for model in models):
        return []  # each part has one row
    inner: list[list[Box]] = [[] for _ in models]
    for box in boxes:
        left = [*box.children]
        for model, group in zip(models, inner, strict=True):
            if (match := model if box is fullest else _counterpart(model, left)) is not None:
                group.append(match)
                left.remove(match)
            elif box is boxes[0]:
                return []
        if box is not boxes[0] and _matters(box, left, _MOST_LEFT_OUT if lists else 0):
            return []
    return inner


def _matters(box: Box, left: list[Box], share: float) -> bool:
    """Whether the box's own text and the children that are left over must be kept."""
    others = [child for child in left if child.new_letters and (child.has_list() or not child.is_furniture)]
    own = box.new_letters - sum(child.new_letters for child in box.children)
    is_much = own + sum(child.new_letters for child in others) > share * box.new_letters
    return is_much or any(child.is_heading or child.has_list() for child in others)


def _counterpart(model: Box, others: list[Box]) -> Box | None:
    """The same box in another part. One that all parts share must stand in the very same place."""
    ours = model.part.seen.elements

    def resemblance(other: Box) -> tuple[object, ...]:
        theirs = other.part.seen.elements
        return (
            ours.attrs[model.element].get("id") == theirs.attrs[other.element].get("id"),
            ours.x1[model.element] == theirs.x1[other.element],
            not other.is_pager,
            round(2 * model.likeness(other)),
            -abs(ours.y1[model.element] - theirs.y1[other.element]),
        )

    def may_match(other: Box) -> bool:
        is_in_place = ours.y1[model.element] == other.part.seen.elements.y1[other.element]
        is_shared = all(other.part.is_shared[run] for run in other.runs)
        return other.tag == model.tag and (is_in_place or (not is_shared and model.likeness(other) > 0))

    return max(filter(may_match, others), key=resemblance, default=None)
