// Panels, of which one shows at a time. The arrow keys move between their tabs.

class Tabs {
  // `panels` has an element under each title.
  constructor(panels, onSelect) {
    Object.assign(this, { panels, onSelect, tabs: {} });
    const titles = Object.keys(panels);
    for (const title of titles) {
      this.tabs[title] = button([title, html("small")], () => this.select(title), { role: "tab" });
      panels[title].setAttribute("role", "tabpanel");
      panels[title].setAttribute("aria-label", title);
    }
    const onkeydown = (event) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!step) return;
      this.select(titles.at((titles.indexOf(this.selected) + step) % titles.length));
      this.tabs[this.selected].focus();
    };
    this.elements = [html("div", { role: "tablist", onkeydown }, Object.values(this.tabs)), ...Object.values(panels)];
  }

  select(title) {
    const hadFocus = title !== this.selected && this.panels[this.selected]?.contains(document.activeElement);
    this.selected = title;
    for (const [each, tab] of Object.entries(this.tabs)) {
      tab.setAttribute("aria-selected", each === title);
      tab.tabIndex = each === title ? 0 : -1;
      this.panels[each].hidden = each !== title;
    }
    if (hadFocus) this.tabs[title].focus();
    this.onSelect(title);
  }

  count(title, text, isWarning = false) {
    Object.assign(this.tabs[title].lastChild, { textContent: text, className: isWarning ? "warning" : "" });
  }
}
