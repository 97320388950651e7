// Python and R, each in a worker. Ending the worker is the one way to stop code without a special HTTP header.
//
// trial.py and trial.R answer with strings: the error of the code itself, or "", then, if the function exists,
// one for each case: "numbers 1 2", "nothing ", "other <the value>" or "error <the message>".
"use strict";
{
  const HERE = new URL(".", document.currentScript.src);
  const VENDOR = new URL("../../../vendor/", HERE);

  const fetched = async (url, signal) => {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`${url}: ${response.status}`);
    return response;
  };

  // Neither runtime tells its progress, so their files are first brought into the browser's cache.
  const download = async (folder, sizes, signal, onProgress) => {
    const total = Object.values(sizes).reduce((sum, size) => sum + size);
    let received = 0;
    const read = async (name) => {
      const reader = (await fetched(folder + name, signal)).body.getReader();
      for (let part; !(part = await reader.read()).done; ) onProgress((received += part.value.length), total);
    };
    await Promise.all(Object.keys(sizes).map(read));
  };

  const startPython = async ({ folder, sizes, source, signal, print }) => {
    const worker = new Worker(new URL("python-worker.js", HERE), { type: "module" });
    signal.addEventListener("abort", () => worker.terminate());
    const ask = (question) =>
      new Promise((resolve, reject) => {
        worker.onerror = reject;
        worker.onmessage = ({ data }) => {
          if ("printed" in data) print(data.printed);
          else if ("failure" in data) reject(new Error(data.failure));
          else resolve(data.answer);
        };
        worker.postMessage(question);
      });
    await ask({ folder, source, wheel: Object.keys(sizes).find((name) => name.endsWith(".whl")) });
    return ask;
  };

  let failedImports = 0;
  const startR = async ({ folder, source, signal, print }) => {
    // A browser remembers that a module failed, under its address.
    const { WebR, ChannelType } = await import(`${folder}webr.js${failedImports ? `?${failedImports}` : ""}`).catch((error) => {
      failedImports += 1;
      throw error;
    });
    signal.throwIfAborted();
    const r = new WebR({ baseUrl: folder, repoUrl: folder, channelType: ChannelType.PostMessage, createLazyFilesystem: false, RArgs: ["--quiet"] });
    signal.addEventListener("abort", () => r.close());
    await r.init();
    (async () => {
      for await (const { type, data } of r.stream()) if (type === "stdout" || type === "stderr") print(`${data}\n`);
    })();
    const direct = { captureStreams: false, captureConditions: false, captureGraphics: false };
    return (env) => r.evalRRaw(`(${source})(code, name, calls)`, "string[]", { env, ...direct });
  };

  const outcomeOf = (line) => {
    const [, kind, text] = line.match(/^(\w+) (.*)$/s);
    return { kind, text, numbers: kind === "numbers" ? text.split(" ").map(Number) : [] };
  };

  class Engine {
    #life;
    #ask;
    #print;

    constructor(language, script, start) {
      Object.assign(this, { language, script, start });
    }

    // Whatever is pending then rejects with this reason.
    stop(reason) {
      this.#life?.abort(reason);
      this.#life = this.#ask = this.#print = undefined;
    }

    // A runtime that has failed is not used again.
    async #whileAlive(work, failure) {
      const { signal } = this.#life;
      let onAbort;
      const stopped = new Promise((_, reject) => signal.addEventListener("abort", (onAbort = reject)));
      try {
        return await Promise.race([work(signal), stopped]);
      } catch {
        if (!signal.aborted) this.stop(failure);
        throw signal.reason;
      } finally {
        signal.removeEventListener("abort", onAbort);
      }
    }

    async load(onProgress) {
      if (this.#ask) return;
      this.#life = new AbortController();
      this.#ask = await this.#whileAlive(async (signal) => {
        const { folder: name, sizes } = (await (await fetched(new URL("moteurs.json", VENDOR), signal)).json())[this.language];
        const folder = new URL(`${name}/`, VENDOR).href;
        const source = await (await fetched(new URL(this.script, HERE), signal)).text();
        await download(folder, sizes, signal, onProgress);
        signal.throwIfAborted();
        return this.start({ folder, sizes, source, signal, print: (text) => signal.aborted || this.#print?.(text) });
      }, "download");
    }

    async run(code, { name, cases }, print) {
      this.#print = print;
      const calls = cases.map(({ call }) => call);
      const [error, ...lines] = await this.#whileAlive(() => this.#ask({ code, name, calls }), "crash");
      return { error, outcomes: lines.map(outcomeOf) };
    }
  }

  window.engines = { python: new Engine("python", "trial.py", startPython), r: new Engine("r", "trial.R", startR) };
}
