import type { Verdict } from '../../../vm/index.js';
import { coloured, DOCUMENT, MAX_COLOURED } from './colour.js';
import { byId, element } from './dom.js';

/** Lines past these share one element, which keeps a huge paste quick. */
const MAX_NUMBERED_LINES = 3000;

/** A text area with line numbers, colours, and notes beside its lines. */
export class Editor {
  private readonly area: HTMLTextAreaElement;
  private readonly shown: HTMLElement;
  /** The text of each of its children. */
  private rows: string[] = [];

  constructor(id: string, onInput: () => void) {
    this.area = byId(id);
    this.shown = byId(`${id}-shown`);
    this.area.oninput = () => {
      this.paint();
      // The frame scrolls both layers. The area's own scrolling would part it from its copy.
      this.area.scrollTo(0, 0);
      onInput();
    };
  }

  get text(): string {
    return this.area.value;
  }

  set text(text: string) {
    this.area.value = text;
    this.paint();
  }

  /** Lasts until the text changes, or `unmark`. A line shows only its first note. */
  mark(line: number, note: string, tone: Verdict): void {
    const row = this.shown.children[line - 1];
    if (line > MAX_NUMBERED_LINES || !(row instanceof HTMLElement)) return;
    row.className = `line ${tone}`;
    row.dataset.note ??= note;
  }

  unmark(): void {
    for (const row of this.shown.querySelectorAll('[data-note]')) row.removeAttribute('data-note');
  }

  goTo(line: number, column: number): void {
    const offset = this.text.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
    this.area.setSelectionRange(offset, offset);
    this.area.focus({ preventScroll: true });
    const frame = this.shown.parentElement!;
    frame.scrollTo(0, (line - 1) * this.shown.children[0]!.clientHeight - frame.clientHeight / 2);
  }

  /** Replaces only the rows that have changed, so that a key costs the layout of one line. */
  private paint(): void {
    const { text, shown } = this;
    const rows = text.split('\n');
    if (rows.length > MAX_NUMBERED_LINES) rows.push(`${rows.splice(MAX_NUMBERED_LINES).join('\n')}\n`);
    this.unmark();
    const old = [...shown.children];
    for (const row of old.slice(rows.length)) row.remove();
    rows.forEach((row, at) => {
      if (row === this.rows[at]) return;
      const className = at < MAX_NUMBERED_LINES ? 'line' : 'rest';
      const fresh = element('span', className, text.length > MAX_COLOURED ? row : coloured(row, DOCUMENT));
      if (old[at]) old[at].replaceWith(fresh);
      else shown.append(fresh);
    });
    this.rows = rows;
  }
}
