"""Whether a visitor can see and reach every control, and what axe-core makes of a page."""

import subprocess
import tarfile

AXE = "axe-core@4.14.1"
CONTROLS = "a[href], button, input, select, summary, textarea, [role=slider], [role=radio]"

# Each control is scrolled to, up or down only, since nothing tells a visitor to scroll sideways.
HIDDEN = """([root, controls]) => {
    const found = [], style = getComputedStyle;
    const around = ({ parentElement: parent }) => (parent ? [parent, ...around(parent)] : []);
    const scope = document.querySelector(root);
    const scrolled = [...document.querySelectorAll("*")].map((node) => [node, node.scrollTop]);
    for (const given of scope.querySelectorAll(controls)) {
        const isDrawnByLabel = given.matches("[type=radio], [type=checkbox], [type=file]");
        const node = (isDrawnByLabel && given.closest("label")) || given;
        const unseen = "[aria-hidden=true], [inert], [data-testid=stSidebar][aria-expanded=false]";
        const how = { visibilityProperty: true, opacityProperty: true };
        if (!node.checkVisibility(how) || node.closest(unseen)) continue;
        const sizes = [node, ...around(node).slice(0, 2)].map((one) => one.getBoundingClientRect());
        if (sizes.some((box) => box.width === 1 && box.height === 1) || !sizes[0].width) continue;
        const sideways = around(node).map((one) => [one, one.scrollLeft]);
        node.scrollIntoView({ block: "center", behavior: "instant" });
        if (!node.closest("[data-scrolls]"))
            for (const [one, left] of sideways) one.scrollLeft = left;
        const box = node.getBoundingClientRect();
        const name = (node.ariaLabel || node.textContent || node.outerHTML).trim().slice(0, 50);
        const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
        for (const one of [node, ...around(node)]) {
            if (one !== node && style(one).overflow !== "visible" && one.clientHeight)
                frames.push(one.getBoundingClientRect());
            if (style(one).position === "fixed") break;
        }
        const holds = (frame) => frame.left - 1 <= box.left && box.right <= frame.right + 1
            && (box.height > frame.height / 2 && frame.height > 200
                || (frame.top - 1 <= box.top && box.bottom <= frame.bottom + 1));
        const isCut = (one) => style(one).overflowX !== "visible"
            && !one.matches("input, select, [data-testid=stIconMaterial]")
            && one.clientWidth > 1 && one.scrollWidth > one.clientWidth + 1;
        const line = node.getClientRects()[0];
        const middle = line.top + line.height / 2;
        const cover = [0.2, 0.5, 0.8]
            .map((x) => document.elementFromPoint(line.left + x * line.width, middle))
            .find((top) => top && !node.contains(top) && !node.parentElement.contains(top));
        if (!frames.every(holds)) found.push(`clipped: ${name}`);
        else if ([node, ...node.querySelectorAll("*")].some(isCut)) found.push(`cut: ${name}`);
        else if (cover) found.push(`covered: ${name}, by ${cover.outerHTML.slice(0, 80)}`);
    }
    for (const [node, top] of scrolled) node.scrollTop = top;
    return found;
}"""
# Those of these parts that cannot be seen whole without scrolling.
OUT_OF_SIGHT = """selectors => selectors.filter((selector) => {
    const node = document.querySelector(selector);
    const { left, right, top, bottom, height } = node?.getBoundingClientRect() ?? {};
    if (!height || left < 0 || top < 0 || right > innerWidth + 1) return true;
    const last = document.elementFromPoint((left + right) / 2, bottom - 3);
    return !node.contains(last) && !last?.contains(node);
})"""


def hidden_controls(tab, root="body"):
    return tab.page.evaluate(HIDDEN, [root, CONTROLS])


def out_of_sight(tab, *selectors):
    return tab.page.evaluate(OUT_OF_SIGHT, list(selectors))


def fetch_axe(folder):
    """The script of axe-core, which npm fetches once into that folder."""
    packed = folder / f"{AXE.replace('@', '-')}.tgz"
    if not packed.exists():
        subprocess.run(["npm", "pack", "--silent", AXE], cwd=folder, check=True)
    with tarfile.open(packed) as package:
        return package.extractfile("package/axe.min.js").read().decode()


def serious_faults(tab, axe):
    if not tab.page.evaluate("'axe' in window"):
        tab.page.evaluate(f"() => {{ {axe} }}")
    found = tab.page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    return [
        f"{rule['id']}: {node['html'][:120]} {node['failureSummary'][:250]}"
        for rule in found
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
