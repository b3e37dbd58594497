"""HTML as a tree, so that text stays text."""

from xml.etree.ElementTree import Element, tostring


def tag(selector: str, /, *children: Element | str, **attributes: object) -> Element:
    """`selector` is a name and classes, as in `div.group.wide`. The attribute `data_key` is written `data-key`."""
    name, *classes = selector.split(".")
    element = Element(name, {key.replace("_", "-"): str(value) for key, value in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + child
        else:
            element.text = (element.text or "") + child
    return element


def html(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")
