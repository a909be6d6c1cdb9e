// The sidebar's menus. They are the browser's own, which a rerun need not draw again.
import { el } from "../dom.js";
import { typeset } from "../symbols.js";
import { closeDrawer } from "./drawer.js";

class SidebarMenu {
  offered = "";

  /** @param {MenuSpec} spec @param {(event: Chosen) => void} send */
  constructor(spec, send) {
    const id = `cm-menu-${spec.name}`;
    this.spec = spec;
    this.label = el("label", { for: id });
    this.note = el("p", { id: `${id}-note`, class: "cm-remark" });
    const onchange = () => {
      send({ kind: spec.name, value: this.select.value });
      if (this.select.value === this.spec.inPlot) closeDrawer();
    };
    /** @type {HTMLSelectElement} */
    this.select = el("select", { id, name: spec.name, "aria-describedby": this.note.id, onchange });
    this.node = el("div", {}, this.label, el("div", { class: "cm-field" }, this.select), this.note);
  }

  /** @param {MenuSpec} spec */
  update(spec) {
    this.spec = spec;
    this.label.textContent = spec.label;
    this.note.replaceChildren(...typeset(spec.note));
    const offered = JSON.stringify(spec.groups);
    // New options would close the menu, if it is open.
    if (offered !== this.offered) {
      const groups = Object.entries(spec.groups).flatMap(([label, names]) => {
        const options = Object.entries(names).map(([value, name]) => el("option", { value }, name));
        return label ? el("optgroup", { label }, options) : options;
      });
      this.select.replaceChildren(...groups);
    }
    this.offered = offered;
    this.select.value = spec.chosen;
  }
}

export class Menus {
  /** @type {SidebarMenu[]} */
  menus = [];
  isAhead = false; // whether the user has chosen what Python has yet to answer

  /** @param {HTMLElement} host @param {Send<Chosen>} send */
  constructor(host, send) {
    /** @param {Chosen} event */
    this.send = (event) => {
      this.isAhead = true;
      send?.(event);
    };
    this.node = host.appendChild(el("div", { class: "cmeans-menus" }));
  }

  /** @param {MenusSpec} spec */
  update({ menus }) {
    this.isAhead = false;
    const known = new Map(this.menus.map((menu) => [menu.spec.name, menu]));
    const wanted = menus.map((spec) => known.get(spec.name) ?? new SidebarMenu(spec, this.send));
    for (const menu of this.menus) if (!wanted.includes(menu)) menu.node.remove();
    wanted.forEach((menu, place) => {
      // A menu that is moved would lose the focus, so only new ones are put in.
      if (!menu.node.parentNode) this.node.insertBefore(menu.node, this.node.children[place]);
      menu.update(menus[place]);
    });
    this.menus = wanted;
  }

  destroy() {
    this.node.remove();
  }
}
