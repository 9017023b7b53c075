/* Text reaches the page only as text nodes and attribute values, so nothing that is pasted can become markup. */

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function button(onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return Object.assign(element('button', '', ...children), { type: 'button', onclick });
}

/** Colours follow the verdicts: `allow` is good news, and `deny` bad. */
export function setBadge(id: string, text: string, tone = ''): void {
  Object.assign(byId(id), { className: `badge ${tone}`, textContent: text });
}

/** Fills a bar with a button for each name, and presses the first. */
export function offer<Choice>(
  id: string,
  choices: Record<string, Choice>,
  choose: (choice: Choice) => void,
): void {
  const buttons = Object.entries(choices).map(([name, choice]) =>
    button(() => {
      press(id, name);
      choose(choice);
    }, name),
  );
  byId(id).replaceChildren(...buttons);
  buttons[0]?.click();
}

/** Shows the button of this name as pressed, and no other. */
export function press(id: string, name?: string): void {
  for (const chip of byId(id).children) chip.ariaPressed = String(chip.textContent === name);
}

/** Makes the tabs work, by click and by arrow key. */
export function wireTabs(onSelect: () => void): void {
  const tabs = [...document.querySelectorAll<HTMLElement>('[role=tab]')];
  const select = (chosen: HTMLElement): void => {
    for (const tab of tabs) {
      Object.assign(tab, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
      Object.assign(byId(tab.getAttribute('aria-controls')!), { hidden: tab !== chosen, tabIndex: 0 });
    }
    onSelect();
  };
  tabs.forEach((tab, at) => {
    tab.onclick = tab.onfocus = () => select(tab);
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) tabs.at((at + step) % tabs.length)!.focus();
    };
  });
  select(tabs[0]!);
}
