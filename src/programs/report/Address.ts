/** Where the reader is. It lives in the address, so that Back, a reload and a copied link all keep it. */

export interface Address {
  /** The chosen file, or "". */
  readonly file: string
  /** The folder that the map is zoomed to, or "". */
  readonly folder: string
  readonly search: string
}

export const current = (): Address => {
  const fields = new URLSearchParams(location.hash.slice(1))
  return { file: fields.get("file") ?? "", folder: fields.get("folder") ?? "", search: fields.get("search") ?? "" }
}

const addressWith = (change: Partial<Address>): string => {
  const fields = Object.entries({ ...current(), ...change }).filter(([, value]) => value !== "")
  return `#${String(new URLSearchParams(fields)).replaceAll("%2F", "/")}`
}

/** Tells apart the steps of the browser's history, even two with the same address. */
export const step = (): string => `${history.state} ${current().file}`

/** Adds a step that Back undoes, unless it changes nothing. */
export const goTo = (change: Partial<Address>): void => {
  if (addressWith(change) !== addressWith({})) history.pushState(Date.now(), "", addressWith(change))
}

/** Changes the address without adding a step, as for each letter typed. */
export const amend = (change: Partial<Address>): void => history.replaceState(history.state, "", addressWith(change))
