"""No page may draw an input except as a control, or its value could part from the settings."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[3]
INPUTS = {
    "button", "checkbox", "color_picker", "data_editor", "download_button", "expander",
    "file_uploader", "form_submit_button", "multiselect", "number_input", "pills", "radio",
    "segmented_control", "select_slider", "selectbox", "slider", "switch_page", "text_area",
    "text_input", "toggle",
}  # fmt: skip


def stray_inputs(code):
    """The lines that call an input, or give a callback. A form's text goes with its button."""
    tree = ast.parse(code)
    in_forms = {
        inner
        for node in ast.walk(tree)
        if isinstance(node, ast.With) and "st.form(" in ast.unparse(node.items[0])
        for inner in ast.walk(node)
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            name = node.func.attr
            if name in INPUTS and not (name.startswith("text_") and node in in_forms):
                yield node.lineno
        is_callback = isinstance(node, ast.keyword) and node.arg in ("on_click", "on_change")
        if is_callback and not isinstance(node.value, ast.Constant):
            yield node.lineno


def test_stray_inputs_are_found():
    code = "st.sidebar.slider('k')\nst.popover('a', on_change=f)\nbound(st.radio, 'a')\n"
    code += "with st.form('f'):\n st.text_area('t')\n st.form_submit_button('go')"
    assert sorted(stray_inputs(code)) == [1, 2, 6]


def test_every_input_is_a_control():
    sources = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("cmeans/ui/**/*.py")]
    stray = [
        f"{path.name}:{line}"
        for path in sources
        if path.name != "widgets.py"
        for line in stray_inputs(path.read_text("utf-8"))
    ]
    assert stray == []
