// Opens a project: asks an engine, fetches what that needs, and asks again.

import type { Supplies } from "./engine.js";
import type { Bytes, Lane, Opened, Opening } from "./protocol.js";
import { embedded, type Resources } from "./resources.js";

/**
 * A project or a lesson's page: by its address, or as its text or bytes. The ending of `name` says
 * what kind of file those are, and without one they are a project.
 */
export type Source = string | URL | { content: string | Uint8Array; name?: string };

export interface Options {
  /** The variant or the lesson's step to play, instead of `main` or the last step. */
  variant?: string;
  /** The project that a lesson's pages start from. */
  starter?: Source;
  /** Where `pick random` starts. By default 1. */
  seed?: number;
  /** The text of an input file to replay. */
  input?: string;
}

export interface Wanted extends Options {
  sources: Source[];
  variants?: "all" | string[];
  /** What a test has sprites do between frames, as a report on marks holds it. */
  scene?: string;
  lights?: boolean;
}

/** The names in an address's path, of its folders and then of its file. */
function namesIn(address: URL): string[] {
  return decodeURIComponent(address.pathname).split("/").filter((name) => name !== "");
}

/** Gives each source a name for the engine, and finds the files that lie beside it. */
class Folders {
  /** Each folder's address, by what the engine's names start with. */
  readonly #folders = new Map<string, URL | undefined>();
  /** Each source's address, by its name for the engine. */
  readonly #sources = new Map<string, URL>();
  readonly #base: URL;
  readonly #hasSeveralSources: boolean;
  readonly files = new Map<string, Bytes | undefined>();

  constructor(base: URL, sources: number) {
    this.#base = base;
    this.#hasSeveralSources = sources > 1;
  }

  add(source: Source): string {
    if (typeof source !== "string" && !(source instanceof URL)) {
      const { content, name = "project.sb-text" } = source;
      const path = this.#freePath(this.#base, name);
      this.files.set(path, typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content));
      return path;
    }
    const held = typeof source === "string" ? embedded(source) : undefined;
    if (held) {
      this.files.set(String(source), held);
      return String(source);
    }
    const address = new URL(source, this.#base);
    const path = this.#freePath(address, namesIn(address).at(-1) ?? "project");
    this.#sources.set(path, address);
    return path;
  }

  /** Two sources may have one name in one folder, as `game.sb3?v=1` and `game.sb3?v=2` do. */
  #freePath(file: URL, name: string): string {
    // A `blob:` or a `data:` address has no folder.
    const folder = URL.canParse(".", file) ? new URL(".", file) : undefined;
    for (const [prefix, address] of this.#folders) {
      if (address?.href === folder?.href && !this.#sources.has(prefix + name) && !this.files.has(prefix + name)) {
        return prefix + name;
      }
    }
    const number = this.#folders.size === 0 ? [] : [`(${this.#folders.size + 1})`];
    // Of several pages, one that is an index gives its step the name of its folder.
    const folderName = folder && this.#hasSeveralSources ? namesIn(folder).slice(-1) : [];
    const prefix = [...number, ...folderName, ""].join("/");
    this.#folders.set(prefix, folder);
    return prefix + name;
  }

  /** The engine has refused every name that leads out of its folder. */
  addressOf(name: string): URL | undefined {
    const [prefix = "", folder] = [...this.#folders].findLast(([start]) => name.startsWith(start)) ?? [];
    const path = name.slice(prefix.length).split("/").map(encodeURIComponent).join("/");
    return this.#sources.get(name) ?? (folder && new URL(path, folder));
  }
}

/** `attempt` opens with a fresh engine. Addresses are relative to `base`. */
export async function open(
  wanted: Wanted,
  base: URL,
  resources: Resources,
  attempt: (supplies: Supplies) => Promise<Opened>,
): Promise<Lane[]> {
  const { seed = 1, variant, variants = variant === undefined ? "default" : [variant] } = wanted;
  if (!Number.isSafeInteger(seed) || seed < 0) {
    throw new Error("a seed is a whole number, from 0");
  }
  const folders = new Folders(base, wanted.sources.length);
  const { files } = folders;
  const sources = wanted.sources.map((source) => folders.add(source));
  const starter = wanted.starter === undefined ? null : folders.add(wanted.starter);
  const { input = null, scene = null, lights = false } = wanted;
  const opening: Opening = { sources, starter, variants, seed, input, scene, lights };
  const given = new Map<string, Bytes>();

  const fetchFile = async (name: string) => {
    const address = folders.addressOf(name);
    files.set(name, embedded(name) ?? (address && (await resources.read(address))));
  };
  const fetchResource = async (name: string) => given.set(name, await resources.get(name));
  const fetchAndAttempt = async (names: string[], resourceNames: string[]): Promise<Lane[]> => {
    const fetches = [...names.filter((name) => !files.has(name)).map(fetchFile), ...resourceNames.map(fetchResource)];
    const [module] = await Promise.all([resources.module(), Promise.all(fetches)]);
    const opened = await attempt({ module, resources: given, files, opening });
    return "lanes" in opened ? opened.lanes : fetchAndAttempt(opened.needs.files, opened.needs.resources);
  };
  return fetchAndAttempt(starter === null ? sources : [...sources, starter], []);
}
