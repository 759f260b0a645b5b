export function byId<T extends Element = HTMLElement>(id: string): T {
  return document.querySelector<T>(`#${id}`)!;
}

export function create<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Leaves the page alone where nothing has changed, as is usual from frame to frame. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

let toastTimer = 0;

export function toast(message: string): void {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => byId("toast").replaceChildren(), 3000 + 50 * message.length);
}

/** An event handler whose failure is told to the user. */
export function telling<A extends unknown[]>(
  act: (...values: A) => unknown,
): (...values: A) => void {
  return (...values) => {
    (async () => await act(...values))().catch((error: Error) => toast(error.message));
  };
}

export function onClick(id: string, act: () => unknown): void {
  byId(id).onclick = telling(act);
}
