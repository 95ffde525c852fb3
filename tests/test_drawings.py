"""SVG: as drawing programs save it, and what it must not reach."""

import io
from base64 import b64encode
from urllib.parse import quote

import pytest
from PIL import Image

from questwright.runtime.common import drawings
from questwright.runtime.common.images import inspected, scaled
from questwright.runtime.common.pictures import MediaError

RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
SPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'

INKSCAPE = f"""<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<svg width="20mm" height="1cm" viewBox="0 0 20 10" {SPACES} xmlns:svg="http://www.w3.org/2000/svg"
   xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
   xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd">
  <sodipodi:namedview pagecolor="#ffffff" inkscape:document-units="mm"/>
  <defs><linearGradient id="a"><stop style="stop-color:#f00"/></linearGradient>
    <linearGradient id="b" xlink:href="#a"/></defs>
  <g inkscape:groupmode="layer"><rect width="20" height="10" style="fill:url(#b)"/></g>
  <g inkscape:groupmode="layer" style="display:none"><image xlink:href="../../traced.jpg"/></g>
</svg>""".encode()
ILLUSTRATOR = f"""<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
  <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/"> <!ENTITY st1 "stroke:none;">
]>
<svg id="Gebäude" xmlns:i="&ns_ai;" {SPACES} x="0px" y="0px" viewBox="0 0 20 10" xml:space="preserve">
<style type="text/css"><![CDATA[ .st0{{fill:#FF0000;}} ]]></style>
<switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"><i:aipgfRef xlink:href="#pgf"/>
</foreignObject><g i:extraneous="self"><rect class="st0" style="&st1;" width="20" height="10"/></g></switch>
<i:aipgf id="pgf"><![CDATA[ eJzsvWmPJMmRJfjd ]]></i:aipgf>
</svg>""".encode("latin-1")


def svg(body):
    return f'<svg {SPACES} viewBox="0 0 20 10">{body}</svg>'


def linking(address, tag="image"):
    return f'<{tag} xlink:href="{address}" width="20" height="10"/>'


def embedded(markup):
    return f"data:image/svg+xml,{quote(markup)}"


@pytest.fixture
def project(tmp_path):
    """There is a red picture within it, and a blue one beside it."""
    (root := tmp_path / "project").joinpath("art").mkdir(parents=True)
    Image.new("RGB", (20, 10), RED).save(root / "red café.png")
    Image.new("RGB", (20, 10), BLUE).save(tmp_path / "blue.png")
    return root


def drawn(project, markup):
    (project / "art" / "a.svg").write_bytes(markup if isinstance(markup, bytes) else markup.encode())
    assert inspected(project, "art/a.svg").size == (1000, 500)
    return scaled(project, "art/a.svg", 40)


def fault_of(project, markup):
    (project / "art" / "a.svg").write_text(markup, encoding="utf-8")
    with pytest.raises(MediaError) as checked:
        inspected(project, "art/a.svg")
    with pytest.raises(MediaError):
        scaled(project, "art/a.svg", 40)
    return checked.value.fault


@pytest.mark.parametrize(
    "markup",
    [
        INKSCAPE,
        ILLUSTRATOR,
        ILLUSTRATOR.decode("latin-1").replace("iso-8859-1", "utf-16").encode("utf-16"),
        '<svg width="20" height="10"><path d="M0 0h20v10H0z" fill="red"/></svg>',
        svg(linking("../red%20caf%C3%A9.png")),
        svg('<image href="..\\red café.png"/>'),
        svg(linking(embedded(svg(linking("../red café.png"))))),
    ],
    ids=["Inkscape", "Illustrator", "UTF-16", "bare", "linked", "linked on Windows", "within another"],
)
def test_as_people_save_it(markup, project):
    picture = drawn(project, markup)
    assert (picture.size, picture.getpixel((30, 10))) == ((40, 20), RED)


def test_an_embedded_photo_is_drawn_and_the_rest_stays_clear(project):
    Image.new("RGB", (1, 1), RED).save(photo := io.BytesIO(), "PNG")
    text = b64encode(photo.getvalue()).decode()
    picture = drawn(project, svg(linking(f"data:image/png;base64,{text[:30]}&#10;{text[30:]}")))
    assert [picture.getpixel((x, 10)) for x in (2, 20)] == [CLEAR, RED]


def test_a_linked_picture_that_changes_makes_another_edition(project):
    drawn(project, svg(linking((project / "red café.png").as_uri())))
    before = inspected(project, "art/a.svg").edition
    Image.new("RGB", (2, 1), BLUE).save(project / "red café.png")
    assert inspected(project, "art/a.svg").edition != before
    (project / "red café.png").unlink()
    with pytest.raises(MediaError, match="which is missing"):
        inspected(project, "art/a.svg")


def test_text_is_set_without_the_computers_fonts_or_else_refused(project):
    text = '<text y="9" font-size="9" font-family="Nowhere Sans">{}</text>'
    assert drawn(project, svg(text.format("Äß"))).getbbox()
    assert fault_of(project, svg(text.format("鍵"))) == "has text with 鍵, which no font has"


def test_no_link_leaves_the_project(project):
    blue = project.parent / "blue.png"
    (project / "art" / "door.png").symlink_to(blue)
    for address in (
        "../../blue.png",
        "%2E%2E/%2e%2e/blue.png",
        blue,
        blue.as_uri(),
        "door.png",
        "no://where",
    ):
        for link in (linking(address), f'<filter id="f">{linking(address, "feImage")}</filter>'):
            for markup in (svg(link), svg(linking(embedded(svg(link))))):
                assert "is outside the project's folder" in fault_of(project, markup)


def test_nothing_else_is_fetched_or_run(project):
    (outside := project.parent / "blue.svg").write_text(svg('<rect id="r" width="20" height="10"/>'))
    (style := project.parent / "blue.css").write_text("rect { fill: blue }")
    body = f"""<style>@import url({style}); image {{ href: {outside} }}</style>
      <script>document.querySelector("rect").setAttribute("fill", "blue")</script>
      <rect width="20" height="10" fill="none"/>{linking(f"{outside}#r", "use")}
      <g display="none"><image id="i" href="{outside}"/></g>
      <use href="#i"/><image style="href: {outside}" width="20" height="10"/>"""
    assert drawn(project, f'<?xml-stylesheet href="{style}"?>' + svg(body)).getbbox() is None
    entity = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{outside.as_uri()}">]>'
    assert "is damaged" in fault_of(project, entity + svg("&e;"))


@pytest.mark.parametrize(
    ("markup", "fault"),
    [
        ("", "is damaged"),
        (svg("<g>")[:-4], "is damaged"),
        ("<html/>", "is damaged"),
        ('<svg width="0" height="0"/>', "is damaged"),
        (svg("<g>" * 300 + "</g>" * 300), "is damaged"),
        (svg(linking("data:image/png;base64,AAAA")), "holds a picture that is damaged"),
        (svg(linking("a.svg")), "is a third drawing within a drawing"),
        (svg("<flowRoot><flowPara>Inn</flowPara></flowRoot>"), "has flowed text"),
        (svg("<meshgradient/>"), "has a mesh gradient"),
    ],
    ids=range(9),
)
def test_what_cannot_be_drawn_says_why(markup, fault, project):
    assert fault in fault_of(project, markup)


def test_one_that_takes_too_long_is_given_up(project, monkeypatch):
    monkeypatch.setattr(drawings, "MOST_SECONDS", 0)
    with pytest.raises(MediaError, match="takes more than 0 seconds"):
        drawn(project, INKSCAPE)
