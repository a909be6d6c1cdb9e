"""A link as a QR code."""

from cmeans.view.markup import Html, tag

QR_CHARACTERS = 2_900
_PIXELS = 330  # about so wide, unless its squares would get too small


def qr_code(link: str, label: str) -> Html:
    import segno

    code = segno.make_qr(link, error="L")
    source = code.png_data_uri(scale=max(3, _PIXELS // code.symbol_size()[0]))
    return tag("img", src=source, alt=label, class_="cm-qr", style="max-width:100%")
